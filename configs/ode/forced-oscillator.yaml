# A damped spring, driven below, near and above its resonance. Only the position and
# the force are recorded.
data:
  simulate:
    equation: x_tt = -4*x - 0.5*x_t + 1.5*f
    inputs:
      f: sin(0.7*t) + 0.7*sin(sqrt(3)*t + 1) + sin(pi*t + 2)
    initial: {x: 1}
    grid:
      t: {to: 40, points: 20000}
  noise: 0.2
  samples: 2000
