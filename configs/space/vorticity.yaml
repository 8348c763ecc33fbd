# Eddies of a viscous fluid shear each other. The velocity (u, v) that the vorticity w
# induces is recorded too.
data:
  simulate:
    equation: w_t = 0.02*w_xx + 0.02*w_yy - u*w_x - v*w_y
    potentials: {psi: w}
    inputs: {u: -psi_y, v: psi_x}
    initial:
      w: >
        0.8*sin(x + y) + 0.8*cos(2*x - y + 1) + 0.7*sin(x - 3*y + 2) +
        0.6*cos(3*x + 2*y) + 0.5*sin(4*x - y + 1) + 0.5*cos(2*y + 2)
    grid:
      t: {to: 6, points: 81}
      x: {period: 2*pi, points: 128}
      y: {period: 2*pi, points: 128}
    modes: 64
    tolerance: 1e-4
  noise: 0.1
  samples: 20000
