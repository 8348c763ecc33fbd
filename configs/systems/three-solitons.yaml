# Three Korteweg-de Vries solitons, with the speeds 1, 2.25 and 4. Each alone obeys a
# plain advection equation too.
data:
  simulate:
    equation: u_t = -6*u*u_x - u_xxx
    experiments:
      - solution: {u: 0.5*sech(0.5*(x - t - 3))^2}
      - solution: {u: 1.125*sech(0.75*(x - 2.25*t - 1))^2}
      - solution: {u: 2*sech(x - 4*t)^2}
    grid:
      t: {to: 2, points: 101}
      x: {from: -4, to: 12, points: 256}
  noise: 0.1
  samples: 2100
