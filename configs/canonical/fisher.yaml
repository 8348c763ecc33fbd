# Fisher-KPP: three colonies of different sizes grow and merge.
data:
  simulate:
    equation: u_t = 0.1*u_xx + u*(1 - u)
    initial:
      u: 0.9*exp(-4*(x + 3)^2) + 0.3*exp(-8*x^2) + 0.1*exp(-2*(x - 3.5)^2)
    grid:
      t: {to: 5, points: 101}
      x: {from: -6, to: 6, period: 24, points: 257}
  noise: 0.2
  samples: 2000
