# Duffing's oscillator swings across both wells, and then settles into one.
data:
  simulate:
    equation:
      - x_t = y
      - y_t = x - x^3 - 0.25*y
    initial: {x: 2.2, y: 0}
    grid:
      t: {to: 25, points: 20000}
  noise: 0.1
  samples: 1000
