# A sine wave steepens into a front whose width is about 1% of the domain.
data:
  simulate:
    equation: u_t = 0.01*u_xx - u*u_x
    initial:
      u: -sin(pi*x)
    grid:
      t: {to: 1, points: 101}
      x: {from: -1, period: 2, points: 256}
  noise: 0.2
  samples: 2000
