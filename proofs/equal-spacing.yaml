# The smallest fit that has to move: the middle response lies above the chord of the other two.
symcert: 1
title: Three equally spaced points
problem:
  kind: regression
  x: [0, 1, 2]
  y: [0, 1, 0]
solution:
  heights: [1/3, 1/3, 1/3]             # the least-squares line, which is flat by symmetry
  slopes: [0, 0, 0]
  multipliers: {2->1: 1/3, 2->3: 1/3}  # point 2 is 2/3 too low, and sends that to its neighbours
  chord_multipliers: {2: 1/3}          # the same witness in chord form; both forms are checked
  loss: 1/3
