# A peak in the middle of a square. The best convex fit is flat, so all 20 constraints are tight,
# but only four of them carry any flow.
symcert: 1
title: A square and its centre
problem:
  kind: regression
  x: [[0, 0], [1, 0], [0, 1], [1, 1], [1/2, 1/2]]
  y: [0, 0, 0, 0, 2]
solution:
  heights: [2/5, 2/5, 2/5, 2/5, 2/5]  # the mean response
  slopes: [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]]
  multipliers: {5->1: 2/5, 5->2: 2/5, 5->3: 2/5, 5->4: 2/5}  # equal shares are centred on the centre
  loss: 8/5
