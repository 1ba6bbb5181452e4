symcert: 1
title: "Format version 1: isotonic"
problem:
  kind: isotonic
  x: [[0, 0], [1, 0], [0, 1], [1, 1]]
  y: [3, 1, 4, 0]
  directions: [increasing, decreasing]
solution:
  heights: [2, 2, 2, 2]
  multipliers: {1->2: 1, 3->4: 2}
  loss: 5
