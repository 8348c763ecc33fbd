# Allen-Cahn: a mixed state separates into two phases, and the narrow domains vanish.
data:
  simulate:
    equation: u_t = 0.02*u_xx + u - u^3
    initial:
      u: 0.4*sin(x) + 0.3*cos(3*x + 1) + 0.3*sin(5*x) + 0.2*cos(7*x + 2)
    grid:
      t: {to: 4, points: 101}
      x: {period: 2*pi, points: 256}
  noise: 0.2
  samples: 2000
