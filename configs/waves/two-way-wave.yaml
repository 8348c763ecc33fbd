# Two pulses that cross, in closed form.
data:
  simulate:
    equation: u_tt = u_xx
    solution:
      u: exp(-(x - t - 2)^2) + 0.8*exp(-(x + t - 8)^2/1.5)
    grid:
      t: {to: 6, points: 101}
      x: {to: 10, points: 256}
  noise: 0.2
  samples: 2000
