# The FitzHugh-Nagumo model where it oscillates: fronts form, run and annihilate.
data:
  simulate:
    equation:
      - u_t = u_xx + u - u^3/3 - v + 0.5
      - v_t = 0.08*(u + 0.7 - 0.8*v)
    initial:
      u: let s = pi*x/30; 1.2*sin(s) + cos(3*s + 1) + 0.7*sin(5*s + 2)
      v: let s = pi*x/30; 0.5 + 0.6*cos(2*s) + 0.5*sin(3*s + 1)
    grid:
      t: {to: 60, points: 401}
      x: {period: 60, points: 256}
    tolerance: 1e-5
  noise: 0.1
  samples: 4000
