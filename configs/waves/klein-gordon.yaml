# The nonlinear Klein-Gordon equation, from waves of several lengths.
data:
  simulate:
    equation: u_tt = u_xx - 4*u - 2*u^3
    initial:
      u: sin(x) + 0.8*cos(2*x + 1) + 0.6*sin(4*x + 2) + 0.3*cos(5*x)
      u_t: 2*sin(3*x)
    grid:
      t: {to: 6, points: 201}
      x: {period: 2*pi, points: 256}
  noise: 0.2
  samples: 2000
