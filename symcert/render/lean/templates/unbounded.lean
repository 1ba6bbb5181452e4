$data
/-- Some feasible point is better than any given level. -/
def Unbounded : Prop := ∀ level : R, ∃ v : Nat → R, Feasible v ∧ sign * objective v < level

$lemmas
def values : List Rat := $values
def value (i : Nat) := values[i]!
def ray : List Rat := $ray

$expansion
theorem unbounded : Unbounded (R := R) := fun level => by
  have h : sign * ∑ i < n, gradient i * ray[i]! < 0 ∧ sign * ∑ i < n, ray[i]! * ∑ j < n, hessian[i]![j]! * ray[j]! ≤ 0 ∧
      ∀ c ∈ constraints, (c.relation ≠ .ge → ∑ i < n, c.left[i]! * ray[i]! ≤ 0) ∧
        (c.relation ≠ .le → 0 ≤ ∑ i < n, c.left[i]! * ray[i]!) := by decide +kernel
  into_field R at h
  obtain ⟨falls, (bends : sign * curvature (R := R) (ray[·]!) ≤ 0), stays⟩ := h
  have far (start slope : R) (h : slope < 0) : ∃ t, 0 ≤ t ∧ start + t * slope < level := by
    clear stays falls bends
    by_cases start < level
    · exact ⟨0, by grind⟩
    refine ⟨(level - start - 1) / slope, ?_, by rw [Field.div_mul_cancel] <;> grind⟩
    rw [Field.div_eq_mul_inv]
    exact OrderedRing.mul_nonneg_of_nonpos_of_nonpos (by grind) (Field.IsOrdered.inv_nonpos_iff.2 (le_of_lt h))
  have ⟨t, ht, below⟩ := far (sign * objective (R := R) (value ·)) _ falls
  have scaled (a : Nat → R) : ∑ i < n, a i * (t * ray[i]!) = t * ∑ i < n, a i * ray[i]! := by
    rw [mul_sum]; exact sum_congr (by clear stays far; grind)
  refine ⟨fun i => value i + t * ray[i]!, fun c hc => ?_, ?_⟩
  · have start := feasible (R := R) c hc
    have down := fun h => OrderedRing.mul_nonpos_of_nonneg_of_nonpos ht ((stays c hc).1 h)
    have up := fun h => OrderedRing.mul_nonneg ht ((stays c hc).2 h)
    rw [dot_add, dot.eq_1 _ fun i => t * ray[i]!, scaled]; clear stays far scaled; grind
  · have bent : curvature (fun i => t * ray[i]!) = t ^ 2 * curvature (R := R) (ray[·]!) := by
      simp only [curvature, dot, scaled]; rw [mul_sum]; exact sum_congr (by clear stays far scaled; grind)
    have := OrderedRing.mul_nonpos_of_nonneg_of_nonpos (OrderedRing.sq_nonneg (a := t)) bends
    rw [expansion, scaled, bent]; clear stays far scaled bent; grind
