# Burgers' equation with linear friction.
data:
  simulate:
    equation: u_t = 0.1*u_xx - u*u_x - 0.3*u
    initial:
      u: sin(x) + 0.6*cos(2*x + 1) + 0.3*sin(3*x)
    grid:
      t: {to: 3, points: 101}
      x: {period: 2*pi, points: 256}
  noise: 0.2
  samples: 2000
