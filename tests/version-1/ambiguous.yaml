symcert: 1
title: A family whose statements have more than one reading
problem:
  kind: regression
  parameters: [e, b]
  assume: [e > 2e-1, b^1/2 > 0]
  shape: convex
  x: [0, 1, 3]
  y: [0, e, 0]
  weights: [1, 2, 1]
solution:
  heights: [12*e/19, 10*e/19, 6*e/19]
  slopes: [-2*e/19, -2*e/19, -2*e/19]
  multipliers: {2->1: 12*e/19, 2->3: 6*e/19}
  loss: 9*e^2/19
claims: ["0 < e, b < 1 for all 0<b<1,1<e<2", "heights[3] <= 2 heights[2] <= 3 e -e/2"]
hints: [b^1/2]
