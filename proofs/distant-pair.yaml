# Why near neighbours are not enough in the plane. Points 1, 2 and 3 are close together, and all
# constraints among them hold. But point 1 lies inside the triangle of the others, and above it.
# Of the 12 ordered pairs, only 1->4 shows that.
symcert: 1
title: A violation that only a distant pair shows
problem:
  kind: regression
  x: [[0, 0], [-1, 1], [-1, -1], [8, 0]]
  y: [0, 0, 0, -1]
solution:
  heights: [0, 0, 0, -1]
  slopes: [[0, 0], [-1/9, 0], [-1/9, 0], [-1/9, 0]]  # the last three share the plane of the triangle
  multipliers: {}
