# Linear dispersion: a pulse sheds a train of waves.
data:
  simulate:
    equation: u_t = -u_xxx
    initial:
      u: exp(-x^2/4)
    grid:
      t: {to: 3, points: 101}
      x: {from: -20, to: 10, period: 120, points: 257}
  noise: 0.2
  samples: 2000
