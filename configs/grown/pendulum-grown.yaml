# A damped pendulum, let go from near the top, with no sine on offer.
data:
  simulate:
    equation:
      - q_t = w
      - w_t = -4*sin(q) - 0.2*w
    initial: {q: 3, w: 0}
    grid:
      t: {to: 20, points: 20000}
  noise: 0.05
  samples: 4000
