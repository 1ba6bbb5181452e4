symcert: 1
title: "Format version 1: family"
problem:
  kind: regression
  parameters: [t]
  shape: convex
  x: [0, 1, 3]
  y: [0, t, 0]
  weights: [1, 2, 1]
cases:
- assume: [t <= 0]
  solution:
    heights: [0, t, 0]
    slopes: [t, -t/2, -t/2]
    multipliers: {}
    loss: 0
- assume: [t >= 0]
  solution:
    heights: [12*t/19, 10*t/19, 6*t/19]
    slopes: [-2*t/19, -2*t/19, -2*t/19]
    multipliers: {2->1: 12*t/19, 2->3: 6*t/19}
    loss: 9*t^2/19
claims: ["heights[2] <= t"]
