# Gas spreads through a porous medium, faster where it is denser. Nonlinear diffusion
# is stiff, so the modes are fixed.
data:
  simulate:
    equation: u_t = u*u_xx + u_x^2
    initial:
      u: let s = pi*x/10; 1.5 + 0.4*sin(s) + 0.6*cos(3*s + 1) + 0.4*sin(4*s + 2)
    grid:
      t: {to: 2, points: 101}
      x: {period: 20, points: 256}
    modes: 128
  noise: 0.05
  samples: 4000
