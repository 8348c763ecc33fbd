# The speed of the flow depends on position.
data:
  simulate:
    equation: u_t = 0.05*u_xx - (0.3 + sin(x))*u_x
    initial:
      u: sin(2*x) + 0.6*cos(3*x + 1) + 0.5*cos(x)
    grid:
      t: {to: 2, points: 101}
      x: {period: 2*pi, points: 256}
  noise: 0.2
  samples: 2000
expect: [none]
