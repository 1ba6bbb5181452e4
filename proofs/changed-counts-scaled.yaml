# changed-counts.yaml with its positions multiplied by 3. By (G5) it is still one block.
symcert: 1
title: One block, scaled by 3
problem:
  kind: density
  x: [3, 6, 12, 15]
  counts: [1, 1, 1, 5]
solution:
  heights: [1/15, 1/15, 1/15, 1/15]  # divided by 3
  multipliers: [9/8, 9/4, 51/8, 0]   # multiplied by 3
