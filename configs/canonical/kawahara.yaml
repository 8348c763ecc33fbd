# Kawahara: dispersion of third and of fifth order.
data:
  simulate:
    equation: u_t = -u*u_x - u_xxx + u_xxxxx
    initial:
      u: cos(x/4) + 0.5*sin(x/2 + 1) + 0.3*cos(3*x/4)
    grid:
      t: {to: 12, points: 201}
      x: {period: 8*pi, points: 256}
  noise: 0.2
  samples: 2000
