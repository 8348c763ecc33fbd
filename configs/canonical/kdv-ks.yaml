# Kuramoto-Sivashinsky with dispersion (the Benney equation): waves grow into a train of
# pulses.
data:
  simulate:
    equation: u_t = -u*u_x - u_xx - 0.5*u_xxx - u_xxxx
    initial:
      u: cos(x/4) + 0.5*sin(x/2 + 1) + 0.3*cos(3*x/4)
    grid:
      t: {to: 15, points: 101}
      x: {period: 8*pi, points: 256}
  noise: 0.2
  samples: 2000
