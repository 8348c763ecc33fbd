# Three warm and cold spots of different widths spread out.
data:
  simulate:
    equation: u_t = 0.5*u_xx
    initial:
      u: exp(-(x + 4)^2) - 0.7*exp(-2*x^2) + 0.6*exp(-(x - 3)^2/2)
    grid:
      t: {to: 3, points: 101}
      x: {from: -8, to: 8, period: 32, points: 257}
  noise: 0.2
  samples: 2000
