symcert: 1
title: "Format version 1: bounded"
problem:
  kind: regression
  shape: concave
  x: [0, 1, 3, 4]
  y: [0, 2, 0, 5]
  slope_min: [0]
  slope_max: [1]
solution:
  heights: [2/27, 29/27, 23/9, 89/27]
  slopes: [1, 1, 20/27, 20/27]
  multipliers: {1->2: 2/27, 3->2: 23/27, 3->4: 46/27}
  loss: 139/27
