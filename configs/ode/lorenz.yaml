# The Lorenz system, read at uneven times.
data:
  simulate:
    equation:
      - x_t = 10*(y - x)
      - y_t = x*(28 - z) - y
      - z_t = x*y - 8/3*z
    initial: {x: -8, y: 7, z: 27}
    grid:
      t: {to: 20, points: 20000}
  noise: 0.1
  samples: 1000
