# The λ-ω reaction-diffusion system of Rudy et al. (2017), from tanh(r) exp(i(θ - r)).
# That start jumps where the period wraps, so the modes are fixed.
data:
  simulate:
    equation:
      - u_t = 0.1*u_xx + 0.1*u_yy + (1 - u^2 - v^2)*u + (u^2 + v^2)*v
      - v_t = 0.1*v_xx + 0.1*v_yy + (1 - u^2 - v^2)*v - (u^2 + v^2)*u
    initial: # 1e-12 keeps 0/0 from the centre
      u: let r = sqrt(x^2 + y^2 + 1e-12); tanh(r)/r*(x*cos(r) + y*sin(r))
      v: let r = sqrt(x^2 + y^2 + 1e-12); tanh(r)/r*(y*cos(r) - x*sin(r))
    grid:
      t: {to: 10, points: 101}
      x: {from: -10, period: 20, points: 128}
      y: {from: -10, period: 20, points: 128}
    modes: 96
    tolerance: 1e-3
  noise: 0.1
  samples: 20000
