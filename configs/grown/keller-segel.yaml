# Chemotaxis: cells u climb the gradient of an attractant v, which they also make.
data:
  simulate:
    equation:
      - u_t = 0.5*u_xx - 10*u*v_xx - 10*u_x*v_x
      - v_t = 0.5*v_xx - 0.05*v + 0.1*u
    initial:
      u: exp(-(x + 2.5)^2)
      v: exp(-(x - 2.5)^2)
    grid:
      t: {to: 20, points: 401}
      x: {from: -10, to: 10, period: 32, points: 321}
  noise: 0.05
  samples: 4000
