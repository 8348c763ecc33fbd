# The Lorenz system, read at 2000 even times.
data:
  simulate:
    equation:
      - x_t = 10*(y - x)
      - y_t = x*(28 - z) - y
      - z_t = x*y - 8/3*z
    initial: {x: -8, y: 7, z: 27}
    grid:
      t: {to: 10, points: 2000}
  noise: 0.2
