# Korteweg-de Vries-Burgers: a front with an oscillating tail.
data:
  simulate:
    equation: u_t = 0.05*u_xx - u*u_x - 0.02*u_xxx
    initial:
      u: sin(x) + 0.4*cos(2*x + 1)
    grid:
      t: {to: 4, points: 101}
      x: {period: 2*pi, points: 256}
  noise: 0.2
  samples: 2000
