# Burgers' equation, driven by a source that is not in the library.
data:
  simulate:
    equation: u_t = 0.1*u_xx - u*u_x + sin(x)*sin(2*t) + 0.7*cos(2*x + 3*t)
    initial:
      u: 0.5*cos(x) + 0.3*sin(2*x)
    grid:
      t: {to: 6, points: 101}
      x: {period: 2*pi, points: 256}
  noise: 0.2
  samples: 2000
expect: [none]
