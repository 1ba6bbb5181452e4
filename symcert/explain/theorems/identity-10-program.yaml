symcert: 1
title: The optimality identity of a convex program
summary: the KKT conditions prove the optimum of a linear or convex quadratic program
notes: The solution is v, and a competitor is v′. Among the constraints, an equality counts twice and a bound once.
theorem:
  indices: {variables: [i, j], constraints: [r]}
  define:
    f: sum(i, sum(j, H[i,j]*v[i]*v[j]))/2 + sum(i, b[i]*v[i]) + C
    f': sum(i, sum(j, H[i,j]*v'[i]*v'[j]))/2 + sum(i, b[i]*v'[i]) + C
    g[r]: sum(i, A[r,i]*v[i]) + e[r]
    g'[r]: sum(i, A[r,i]*v'[i]) + e[r]
  assume:
    sign: {that: "lambda[r] >= 0", label: 7a}
    tight: {that: "lambda[r]*g[r] == 0", label: 7b}
    stationary: sum(j, (H[i,j] + H[j,i])*v[j])/2 + b[i] + sum(r, lambda[r]*A[r,i]) == 0
    convex:
      that: sum(i, sum(j, H[i,j]*(v'[i] - v[i])*(v'[j] - v[j]))) >= 0
      says: this holds for every competitor if the Hessian is semidefinite
    feasible: g'[r] <= 0
  show:
    identity:
      that: f' - f == sum(i, sum(j, H[i,j]*(v'[i] - v[i])*(v'[j] - v[j])))/2 - sum(r, lambda[r]*g'[r])
      label: 10
      says: this holds of any competitor
      by: (v'[i] - v[i])*stationary + tight
    optimal:
      that: f' >= f
      by: identity + convex + sign*feasible
