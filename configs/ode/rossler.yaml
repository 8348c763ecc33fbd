# Rössler's chaotic band. With the other usual parameters (0.2, 0.2 and 5.7), the
# constant is only 2% of z_t.
data:
  simulate:
    equation:
      - x_t = -y - z
      - y_t = x + 0.398*y
      - z_t = 2 + z*(x - 4)
    initial: {x: 1, y: 0, z: 0}
    grid:
      t: {to: 50, points: 20000}
  noise: 0.1
  samples: 1000
