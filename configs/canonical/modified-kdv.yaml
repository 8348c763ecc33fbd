# Modified Korteweg-de Vries: a tall soliton overtakes a low one of the other sign.
data:
  simulate:
    equation: u_t = -6*u^2*u_x - u_xxx
    solution:
      u: >
        let p = 1.5;
        let q = 0.9;
        let a = 4*exp(p*x - p^3*t);
        let b = -4*exp(q*x - q^3*t);
        let c = a*b*((p - q)/(p + q))^2;
        2*((p*a + q*b)*(1 - c) + (a + b)*(p + q)*c) / ((1 - c)^2 + (a + b)^2)
    grid:
      t: {from: -3, to: 3, points: 201}
      x: {from: -10, to: 10, points: 512}
  noise: 0.2
  samples: 2000
