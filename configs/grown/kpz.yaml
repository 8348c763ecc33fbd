# The Kardar-Parisi-Zhang equation without its noise: hills widen and valleys sharpen.
data:
  simulate:
    equation: u_t = u_xx + 0.5*u_x^2
    initial:
      u: let s = pi*x/10; 3*sin(s) + 2.5*cos(3*s + 1) + 1.5*sin(5*s + 2)
    grid:
      t: {to: 2, points: 101}
      x: {period: 20, points: 256}
  noise: 0.05
  samples: 4000
