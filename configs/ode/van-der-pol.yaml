# Van der Pol's oscillator, as it grows onto its cycle.
data:
  simulate:
    equation:
      - x_t = y
      - y_t = 2*(1 - x^2)*y - x
    initial: {x: 0.3, y: 0}
    grid:
      t: {to: 25, points: 20000}
  noise: 0.1
  samples: 1000
