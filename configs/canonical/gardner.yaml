# Gardner: Korteweg-de Vries with a quadratic and a cubic flux.
data:
  simulate:
    equation: u_t = -6*u*u_x + 6*u^2*u_x - u_xxx
    initial:
      u: 0.3 + 0.6*cos(x/3) + 0.2*sin(2*x/3 + 1)
    grid:
      t: {to: 3, points: 101}
      x: {period: 6*pi, points: 256}
  noise: 0.2
  samples: 2000
