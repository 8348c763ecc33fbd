# Burgers' equations for a velocity (u, v) that both swirls and converges.
data:
  simulate:
    equation:
      - u_t = 0.1*u_xx + 0.1*u_yy - u*u_x - v*u_y
      - v_t = 0.1*v_xx + 0.1*v_yy - u*v_x - v*v_y
    initial:
      u: 0.6*sin(x + y) + 0.5*cos(x - 2*y + 1) + 0.4*sin(3*x + y + 2)
      v: 0.6*cos(x - y) + 0.5*sin(2*x + y + 2) + 0.4*cos(x + 3*y + 1)
    grid:
      t: {to: 2, points: 61}
      x: {period: 2*pi, points: 128}
      y: {period: 2*pi, points: 128}
    modes: 64
    tolerance: 1e-4
  noise: 0.2
  samples: 10000
