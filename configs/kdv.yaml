# Two solitons of the Korteweg-de Vries equation, in closed form, as in Tod, Both
# and Kusters, Sparsistent Model Discovery. Their data shifts the slower one by 2.
data:
  simulate:
    equation: u_t = -6*u*u_x - u_xxx
    solution:
      u: >
        let c1 = 5;
        let c2 = 2;
        let a = sqrt(c1)*(x - c1*t)/2;
        let b = sqrt(c2)*(x - c2*t - 2)/2;
        2*(c1 - c2)*(c1*cosh(b)^2 + c2*sinh(a)^2) /
        ((sqrt(c1) - sqrt(c2))*cosh(a + b) + (sqrt(c1) + sqrt(c2))*cosh(a - b))^2
    grid:
      t: {from: -1, to: 2, points: 50}
      x: {from: -5, to: 12, points: 40}
  noise: 0.15
  samples: 2000
