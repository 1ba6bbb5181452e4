/-- Each constraint with its multiplier, which is negated for ≥. -/
def weighted : List (Constraint × Rat) := constraints.zip $multipliers
def combined (i : Nat) := ∑ p ∈ weighted, p.2 * p.1.left[i]!
def bound := ∑ p ∈ weighted, p.2 * p.1.right

/-- The multipliers combine the constraints into one. -/
theorem combination (v : Nat → R) (h : Feasible v) : ∑ i < n, combined i * v i ≤ bound := by
  have signs : ∀ p ∈ weighted, (0 < p.2 → p.1.relation ≠ .ge) ∧ (p.2 < 0 → p.1.relation ≠ .le) := by decide +kernel
  into_field R at signs
  simp only [combined, bound, cast_sum, cast_mul, sum_mul]
  rw [sum_comm]
  refine sum_le fun p hp => ?_
  simp only [Semiring.mul_assoc, ← mul_sum]
  have ⟨below, above⟩ := h p.1 (List.of_mem_zip hp).1
  have ⟨up, down⟩ := signs p hp
  by_cases positive : (0 : R) < p.2
  · exact OrderedRing.mul_le_mul_of_nonneg_left (below (up positive)) (le_of_lt positive)
  by_cases negative : (p.2 : R) < 0
  · exact OrderedRing.mul_le_mul_of_nonpos_left (above (down negative)) (le_of_lt negative)
  rw [show (p.2 : R) = 0 by clear signs; grind]; simp only [Semiring.zero_mul, le_refl]
