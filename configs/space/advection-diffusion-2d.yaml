# A pattern drifts across a plane and fades.
data:
  simulate:
    equation: u_t = 0.05*u_xx + 0.05*u_yy - 0.8*u_x + 0.5*u_y
    initial:
      u: >
        sin(x + y) + 0.8*cos(2*x - y + 1) + 0.7*sin(x - 3*y + 2) +
        0.7*cos(4*x + y) + 0.6*sin(3*x + 4*y + 1)
    grid:
      t: {to: 3, points: 101}
      x: {period: 2*pi, points: 128}
      y: {period: 2*pi, points: 128}
  noise: 0.2
  samples: 10000
