# Prey and predators.
data:
  simulate:
    equation:
      - x_t = x - 0.5*x*y
      - y_t = 0.2*x*y - 0.6*y
    initial: {x: 10, y: 1}
    grid:
      t: {to: 30, points: 20000}
  noise: 0.1
  samples: 1000
