# Warm and cold spots spread through a crystal that conducts best along x.
data:
  simulate:
    equation: u_t = 0.5*u_xx + 0.3*u_yy + 0.15*u_zz
    solution:
      u: >
        let a = 1 + 2*t;
        let b = 1 + 1.2*t;
        let c = 1 + 0.6*t;
        (exp(-(x + 1.4)^2/a - (y + 1.2)^2/b - (z + 1.3)^2/c) -
        0.9*exp(-(x - 1.3)^2/a - (y + 1)^2/b - (z + 0.4)^2/c) +
        0.8*exp(-(x - 1)^2/a - (y - 1.5)^2/b - (z - 1.4)^2/c) -
        0.7*exp(-(x + 1.2)^2/a - (y - 1.1)^2/b - (z - 0.3)^2/c) +
        0.9*exp(-(x + 0.2)^2/a - (y + 1.4)^2/b - (z - 1.7)^2/c) +
        0.6*exp(-(x - 0.6)^2/a - (y - 1.3)^2/b - (z + 1.6)^2/c))/sqrt(a*b*c)
    grid:
      t: {to: 1.5, points: 31}
      x: {from: -3, to: 3, points: 40}
      y: {from: -3, to: 3, points: 40}
      z: {from: -3, to: 3, points: 40}
  noise: 0.1
  samples: 20000
