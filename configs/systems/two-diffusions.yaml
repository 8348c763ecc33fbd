# Heat flow in two materials. No one diffusivity fits both; the top equation has their mean.
data:
  simulate:
    equation: u_t = 0.1*u_xx
    experiments:
      - equation: u_t = 0.05*u_xx
        initial: {u: sin(x) + 0.8*cos(3*x + 1) + 0.6*sin(5*x + 2)}
      - equation: u_t = 0.15*u_xx
        initial: {u: cos(x + 1) + 0.9*sin(2*x) + 0.7*cos(4*x + 2)}
    grid:
      t: {to: 2, points: 101}
      x: {period: 2*pi, points: 256}
  noise: 0.1
  samples: 3000
