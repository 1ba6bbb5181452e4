symcert: 1
title: "Format version 1: outcomes"
problem:
  kind: program
  parameters: [a, b]
  variables: [u]
  minimize: a*u
  constraints: {c1: u >= 0, c2: b*u <= -1}
cases:
- assume: [b >= 0]
  solution:
    outcome: infeasible
    multipliers: {c1: b, c2: 1}
- assume: [b != 0, b <= 0, a*b <= 0]
  solution:
    values: {u: -1/b}
    multipliers: {c1: 0, c2: -a/b}
    loss: -a/b
- assume: [b != 0, b <= 0, a < 0]
  solution:
    outcome: unbounded
    values: {u: -1/b}
    ray: {u: 1}
