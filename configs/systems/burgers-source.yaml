# Burgers' equation, driven by a source of known form and unknown strength.
data:
  simulate:
    equation: u_t = 0.1*u_xx - u*u_x + sin(x)*sin(t)
    initial:
      u: 0.5*cos(x) + 0.6*sin(2*x + 1) + 0.4*cos(3*x)
    grid:
      t: {to: 10, points: 201}
      x: {period: 2*pi, points: 256}
  noise: 0.2
  samples: 2000
library: {terms: [sin(x)*sin(t)]}
