# One Fisher front also obeys u_t = -2.04*u_x.
data:
  simulate:
    equation: u_t = u_xx + u*(1 - u)
    solution:
      u: (1 + exp(x/sqrt(6) - 5*t/6))^-2
    grid:
      t: {to: 6, points: 101}
      x: {from: -12, to: 20, points: 256}
  noise: 0.2
  samples: 2000
expect: [ambiguous]
