symcert: 1
title: A bound on the optimum from any balanced multipliers (D2)
summary: with no complementarity and any slopes u, no feasible point is better than the solution by more than the gap (D2)
notes: >-
  The objective F adds up f(a, e) over the atoms a, each at its own affine argument e. The solution is v, and a
  competitor is v′. The number h is the conjugate of an atom at u, or anything larger. Among the rows, an equality
  counts twice and a bound once.
theorem:
  indices: {atoms: [a], variables: [j], rows: [k]}
  define:
    e[a]: sum(j, M[a,j]*v[j]) - b[a]
    e'[a]: sum(j, M[a,j]*v'[j]) - b[a]
    g[k]: sum(j, A[k,j]*v[j]) + c[k]
    g'[k]: sum(j, A[k,j]*v'[j]) + c[k]
    F: sum(a, f(a, e[a]))
    F': sum(a, f(a, e'[a]))
    gap: sum(a, f(a, e[a]) + h[a] - u[a]*e[a]) - sum(k, lambda[k]*g[k])
  assume:
    stationary: sum(a, u[a]*M[a,j]) + sum(k, lambda[k]*A[k,j]) == 0
    conjugate: h[a] >= u[a]*e'[a] - f(a, e'[a])
    sign: lambda[k] >= 0
    feasible: g'[k] <= 0
  show:
    bound:
      that: F' >= F - gap
      label: D2
      by: (v'[j] - v[j])*stationary + conjugate + sign*feasible
