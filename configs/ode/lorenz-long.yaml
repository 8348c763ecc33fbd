# A long record of the Lorenz system, with some 130 turns.
data:
  simulate:
    equation:
      - x_t = 10*(y - x)
      - y_t = x*(28 - z) - y
      - z_t = x*y - 8/3*z
    initial: {x: -8, y: 7, z: 27}
    grid:
      t: {to: 100, points: 20000}
  noise: 0.1
  samples: 3000
