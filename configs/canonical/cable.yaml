# The passive cable equation: diffusion with a leak.
data:
  simulate:
    equation: u_t = u_xx - 0.5*u
    initial:
      u: exp(-(x + 4)^2) + 0.6*exp(-(x - 3)^2/4)
    grid:
      t: {to: 2, points: 101}
      x: {from: -8, to: 8, period: 32, points: 257}
  noise: 0.2
  samples: 2000
