# An Euler-Bernoulli beam, on which short waves outrun long ones.
data:
  simulate:
    equation: u_tt = -0.25*u_xxxx
    initial:
      u: sin(x) + 0.8*cos(2*x + 1) + 0.6*sin(3*x + 2) + 0.4*cos(4*x)
      u_t: sin(2*x) - 1.5*cos(3*x)
    grid:
      t: {to: 5, points: 201}
      x: {period: 2*pi, points: 256}
  noise: 0.2
  samples: 2000
