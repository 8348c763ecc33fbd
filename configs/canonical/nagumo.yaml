# Nagumo: a pulse above the threshold spreads, and a narrow one dies.
data:
  simulate:
    equation: u_t = 0.05*u_xx + u*(1 - u)*(u - 0.3)
    initial:
      u: 0.6*exp(-(x + 2.5)^2) + 1.1*exp(-8*(x - 0.5)^2) + 0.25*exp(-2*(x - 3)^2)
    grid:
      t: {to: 12, points: 101}
      x: {from: -5, to: 5, period: 20, points: 257}
  noise: 0.2
  samples: 2000
