# Two pulses drift and spread.
data:
  simulate:
    equation: u_t = 0.1*u_xx - u_x
    initial:
      u: exp(-4*(x - 3)^2) + 0.6*exp(-(x - 6)^2)
    grid:
      t: {to: 5, points: 101}
      x: {to: 14, period: 28, points: 257}
  noise: 0.2
  samples: 2000
