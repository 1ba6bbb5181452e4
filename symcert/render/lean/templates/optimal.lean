$data
/-- The solution, and the objective there. -/
def values : List Rat := $values
def value (i : Nat) := values[i]!
def best : Rat := $loss

/-- The solution is feasible, and no feasible point is better. -/
def Optimal : Prop :=
  Feasible (R := R) (value ·) ∧ objective (R := R) (value ·) = (best : R) ∧
  ∀ v : Nat → R, Feasible v → sign * best ≤ sign * objective v

$lemmas
$duality
$expansion
/-- sign * hessian = L D Lᵀ: each pivot with its column of L. -/
def squares : List (Rat × List Rat) := $squares

theorem convex (u : Nat → R) : 0 ≤ sign * curvature u := by
  have h : (∀ s ∈ squares, 0 ≤ s.1) ∧
      ∀ i < n, ∀ j < n, sign * hessian[i]![j]! = ∑ s ∈ squares, s.1 * s.2[i]! * s.2[j]! := by decide +kernel
  into_field R at h
  have : sign * curvature u = ∑ s ∈ squares, s.1 * dot s.2 u ^ 2 := by
    simp only [curvature, dot, Semiring.pow_two, sum_mul]; simp only [mul_sum]
    rw [sum_comm (l := squares)]; refine range_congr fun i hi => ?_
    rw [sum_comm (l := squares)]; refine range_congr fun j hj => ?_
    have entry := congrArg (· * (u i * u j)) (h.2 i hi j hj)
    simp only [sum_mul] at entry
    exact .trans (by clear h entry; grind) (entry.trans (sum_congr (by clear h entry; grind)))
  exact this ▸ sum_nonneg fun s hs => OrderedRing.mul_nonneg (h.1 s hs) OrderedRing.sq_nonneg

theorem optimal : Optimal (R := R) := by
  have h : constant + ∑ i < n, linear[i]! * value i + (∑ i < n, value i * ∑ j < n, hessian[i]![j]! * value j) / 2 = best ∧
      ∑ i < n, combined i * value i = bound ∧ ∀ i < n, sign * gradient i + combined i = 0 := by decide +kernel
  into_field R at h
  have ⟨(attained : objective (R := R) (value ·) = (best : R)), tight, stationary⟩ := h
  refine ⟨feasible, attained, fun v hv => ?_⟩
  have taylor := expansion (fun i => v i - value i)
  rw [show (fun i => value i + (v i - value i)) = v by funext; clear h stationary; grind, attained] at taylor
  have slope : sign * ∑ i < n, gradient i * (v i - value i) = bound - ∑ i < n, combined i * v i := by
    rw [← tight, ← sum_sub, mul_sum]
    exact range_congr fun i hi => by have := stationary i hi; clear h stationary taylor; grind
  have := combination v hv; have := convex (fun i => v i - value i)
  rw [taylor, Semiring.left_distrib, Semiring.left_distrib, slope, Field.mul_div]
  clear h stationary taylor slope; grind
