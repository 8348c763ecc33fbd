# Swift-Hohenberg with r = 0.5: stripes grow out of a mixed state.
data:
  simulate:
    equation: u_t = -0.5*u - 2*u_xx - u_xxxx - u^3
    initial:
      u: 0.6*cos(x/5) + 0.5*sin(3*x/5 + 1) + 0.2*cos(4*x/5) + 0.2*sin(6*x/5 + 2) + 0.4*cos(8*x/5)
    grid:
      t: {to: 6, points: 101}
      x: {period: 10*pi, points: 256}
  noise: 0.2
  samples: 2000
