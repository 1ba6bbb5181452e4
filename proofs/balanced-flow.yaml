# Why (9) is needed. These responses are convex already, so the optimum has loss 0.
# Yet the flat fit at their mean has a flow that meets (7) and (8).
symcert: 1
title: A balanced flow that proves nothing
problem:
  kind: regression
  x: [0, 1, 2]
  y: [0, 1, 4]
solution:
  heights: [5/3, 5/3, 5/3]
  slopes: [0, 0, 0]
  multipliers: {3->1: 5/3, 3->2: 2/3}  # all of it goes left, so it is not centred on point 3
