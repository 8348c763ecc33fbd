# The sine-Gordon equation, with swings too wide for sin(u) to pass for u.
data:
  simulate:
    equation: u_tt = u_xx - sin(u)
    initial:
      u: let s = pi*x/10; 2.2*sin(s) + 1.5*cos(2*s + 1) + sin(4*s + 2)
      u_t: let s = pi*x/10; 0.8*sin(3*s)
    grid:
      t: {to: 20, points: 201}
      x: {period: 20, points: 256}
  noise: 0.2
  samples: 2000
library: {terms: [sin(u)]}
