# One certificate for every value of some parameters. Any value may be a rational function of them.
symcert: 1
problem:
  kind: regression
  parameters: [t]
  assume: [t >= -10]             # optional
  x: [0, 1, 2]
  y: [0, t, 0]
cases:                           # they must cover the assumptions; with one case, write `solution` instead
  - assume: [t >= 0]
    solution:
      heights: [t/3, t/3, t/3]
      chord_multipliers: {2: t/3}
  - assume: [t <= 0]
    solution:
      heights: [0, t, 0]
      chord_multipliers: {}
claims: ["heights[2] <= t for all t >= 0"]   # optional
# hints: ["(a - b)^2 + (a*b - 1)^2"]         # optional sums of squares, for signs that come out undecided
