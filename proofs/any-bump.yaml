# equal-spacing.yaml for every middle response t. Two cases cover the line, and agree at t = 0.
symcert: 1
title: A bump of any height
problem:
  kind: regression
  parameters: [t]
  x: [0, 1, 2]
  y: [0, t, 0]
cases:
  - assume: [t >= 0]  # a bump is flattened
    solution:
      heights: [t/3, t/3, t/3]
      slopes: [0, 0, 0]
      multipliers: {2->1: t/3, 2->3: t/3}
      loss: t^2/3
  - assume: [t <= 0]  # a dip is convex already
    solution:
      heights: [0, t, 0]
      slopes: [t, 0, -t]
      multipliers: {}
      loss: 0
claims:
  - heights[2] <= t/3
