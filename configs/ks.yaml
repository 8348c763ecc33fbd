# Kuramoto-Sivashinsky, as in Tod, Both and Kusters, Sparsistent Model Discovery:
# 2000 of the 6,792 points in a small window of a chaotic record.
data:
  simulate:
    equation: u_t = -u*u_x - u_xx - u_xxxx
    initial: {u: cos(x/16)*(1 + sin(x/16))}
    grid:
      t: {to: 100, points: 251}
      x: {from: pi/32, period: 32*pi, points: 1024}
    tolerance: 3e-3
  window: {t: [45.1, 49.9], x: [45, .inf]}
  noise: 0.5
  samples: 2000
