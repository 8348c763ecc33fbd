# Burgers-Fisher: growth, diffusion and nonlinear drift.
data:
  simulate:
    equation: u_t = 0.1*u_xx - u*u_x + u*(1 - u)
    initial:
      u: 1.5*exp(-2*(x + 3)^2) + 0.3*exp(-4*(x - 1)^2)
    grid:
      t: {to: 4, points: 101}
      x: {from: -6, to: 6, period: 24, points: 257}
  noise: 0.2
  samples: 2000
