# Newell-Whitehead on the grid of Tod, Both and Kusters, Sparsistent Model
# Discovery. Their data is a coarse finite-difference solution; this is an
# accurate one, seen over half of its period.
data:
  simulate:
    equation: u_t = 10*u_xx + u*(1 - u^2) - 0.4
    initial:
      u: 0.2*sin(12*pi*x/39) + 0.8*sin(5*pi*x/39) + 0.4*sin(10*pi*x/39)
    grid:
      t: {to: 1.96, points: 50}
      x: {to: 39, points: 40, period: 78}
  noise: 0.2
  samples: 2000
