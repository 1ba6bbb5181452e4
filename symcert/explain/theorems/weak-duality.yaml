symcert: 1
title: Weak duality for any sum of convex atoms (D1)
summary: subgradients and multipliers that balance prove a feasible point optimal, whatever the loss (D1)
notes: >-
  The objective F adds up f(a, e) over the atoms a, each at its own affine argument e. The solution is v, and a
  competitor is v′. Among the rows, an equality counts twice and a bound once.
theorem:
  indices: {atoms: [a], variables: [j], rows: [k]}
  define:
    e[a]: sum(j, M[a,j]*v[j]) - b[a]
    e'[a]: sum(j, M[a,j]*v'[j]) - b[a]
    g[k]: sum(j, A[k,j]*v[j]) + c[k]
    g'[k]: sum(j, A[k,j]*v'[j]) + c[k]
    F: sum(a, f(a, e[a]))
    F': sum(a, f(a, e'[a]))
  assume:
    stationary: sum(a, u[a]*M[a,j]) + sum(k, lambda[k]*A[k,j]) == 0
    subgradient: f(a, e'[a]) >= f(a, e[a]) + u[a]*(e'[a] - e[a])
    sign: lambda[k] >= 0
    tight: lambda[k]*g[k] == 0
    feasible: g'[k] <= 0
  show:
    identity:
      that: >-
        F' - F == sum(a, f(a, e'[a]) - f(a, e[a]) - u[a]*(e'[a] - e[a]))
        - sum(k, lambda[k]*g'[k]) + sum(k, lambda[k]*g[k])
      label: D1
      says: this needs only stationarity
      by: (v'[j] - v[j])*stationary
    optimal:
      that: F' >= F
      by: identity + subgradient + sign*feasible + tight
    no_more:
      that: f(a, e'[a]) <= f(a, e[a]) + u[a]*(e'[a] - e[a]) if F' <= F
      by: identity + given1 + others(sum(a, subgradient), a) + sum(k, sign*feasible) + sum(k, tight)
    ties:
      that: f(a, e'[a]) == f(a, e[a]) + u[a]*(e'[a] - e[a]) if F' <= F
      says: one that does as well is on every tangent, and so has the same argument in each strictly convex atom
      by: antisymmetry(f(a, e'[a]) - f(a, e[a]) - u[a]*(e'[a] - e[a]))
