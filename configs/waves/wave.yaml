# Waves of several lengths run both ways around a ring.
data:
  simulate:
    equation: u_tt = 2.25*u_xx
    initial:
      u: sin(x) + 0.8*cos(2*x + 1) + 0.6*sin(4*x + 2) + 0.4*cos(5*x)
      u_t: 1.5*cos(x + 2) - 2.5*sin(3*x)
    grid:
      t: {to: 6, points: 201}
      x: {period: 2*pi, points: 256}
  noise: 0.2
  samples: 2000
