# Fourth-order diffusion damps short waves long before long ones.
data:
  simulate:
    equation: u_t = -0.01*u_xxxx
    initial:
      u: 0.5*sin(x) + 0.6*cos(2*x + 1) + 0.7*sin(3*x + 2) + 0.6*cos(4*x) + 0.5*sin(5*x + 1)
    grid:
      t: {to: 2, points: 101}
      x: {period: 2*pi, points: 256}
  noise: 0.2
  samples: 2000
