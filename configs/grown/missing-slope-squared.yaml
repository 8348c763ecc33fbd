# The Kardar-Parisi-Zhang equation with little diffusion and much noise. Its term
# u_x^2 is missing from the default library.
data:
  simulate:
    equation: u_t = 0.1*u_xx + 0.5*u_x^2
    initial:
      u: sin(x) + 0.5*cos(2*x + 1) + 0.3*sin(3*x)
    grid:
      t: {to: 1.5, points: 101}
      x: {period: 2*pi, points: 256}
  noise: 0.2
  samples: 2000
