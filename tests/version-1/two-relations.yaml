symcert: 1
title: Two assumptions that look like one range
problem:
  kind: regression
  parameters: [t, a]
  assume: [0 < t, a < 1, a > +-3]
  shape: convex
  x: [0, 1, 3]
  y: [0, t/(a - 1), 0]
solution:
  heights: [0, t/(a - 1), 0]
  slopes: [t/(a - 1), -t/(2*(a - 1)), -t/(2*(a - 1))]
  multipliers: {}
  loss: 0
claims: [loss >= +-1]
