# The nonlinear Schrödinger equation for u + iv: two bound solitons breathe twice.
# The start has a slight kink where the period wraps, so the modes are fixed.
data:
  simulate:
    equation:
      - u_t = 0.5*v_xx + u^2*v + v^3
      - v_t = -0.5*u_xx - u*v^2 - u^3
    initial: {u: 2*sech(x), v: 0}
    grid:
      t: {to: pi, points: 1001}
      x: {from: -5, period: 10, points: 256}
    modes: 128
    tolerance: 1e-5
  noise: 0.1
  samples: 4000
