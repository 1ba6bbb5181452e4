/-! # The proof. Lean checks all that follows, so none of it needs to be read. -/

notation "∑ " a:max " ∈ " l ", " term:67 => sum (fun a => term) l

section Sums
variable {α : Type} {f g : α → R} {l : List α}

theorem sum_le (h : ∀ a ∈ l, f a ≤ g a) : sum f l ≤ sum g l := by
  induction l <;> grind [sum]
theorem sum_congr (h : ∀ a ∈ l, f a = g a) : sum f l = sum g l := by
  induction l <;> grind [sum]
theorem sum_zero : ∑ _a ∈ l, (0 : R) = 0 := by induction l <;> grind [sum]
theorem sum_sub : ∑ a ∈ l, (f a - g a) = sum f l - sum g l := by induction l <;> grind [sum]
theorem mul_sum (c : R) : c * sum f l = ∑ a ∈ l, c * f a := by induction l <;> grind [sum]
theorem sum_nonneg (h : ∀ a ∈ l, 0 ≤ f a) : 0 ≤ sum f l := sum_zero (R := R) (l := l) ▸ sum_le h
theorem le_sum (h : ∀ a ∈ l, 0 ≤ f a) : ∀ a ∈ l, f a ≤ sum f l := by
  induction l with
  | nil => simp
  | cons b l ih => have := @sum_nonneg R _ _ _ _ _ _ α f l; grind [sum]
theorem sum_succ (f : Nat → R) (n : Nat) : ∑ i < n + 1, f i = ∑ i < n, f i + f n := by
  rw [List.range_succ]; induction List.range n <;> grind [sum]
theorem range_congr {f g : Nat → R} {n : Nat} (h : ∀ i < n, f i = g i) : ∑ i < n, f i = ∑ i < n, g i :=
  sum_congr (by simpa using h)
end Sums

-- Conditions are computed in the rationals, by Lean's kernel; `into_field` carries them into R.
section Rationals
open Field.NormNum
variable (a b : Rat)

theorem cast_add : ((a + b : Rat) : R) = (a : R) + b := ofRat_add a b
theorem cast_sub : ((a - b : Rat) : R) = (a : R) - b := ofRat_sub a b
theorem cast_mul : ((a * b : Rat) : R) = (a : R) * b := ofRat_mul a b
theorem cast_div : ((a / b : Rat) : R) = (a : R) / b := ofRat_div a b
theorem cast_pow (k : Nat) : ((a ^ k : Rat) : R) = (a : R) ^ k := ofRat_npow a k
theorem cast_zero : rational 0 = (0 : R) := (ofNat_eq 0).symm
theorem cast_one : rational 1 = (1 : R) := (ofNat_eq 1).symm
theorem cast_two : rational 2 = (2 : R) := (ofNat_eq 2).symm
theorem cast_sum {α : Type} (f : α → Rat) (l : List α) : rational (sum f l) = ∑ a ∈ l, (f a : R) := by
  induction l <;> simp only [sum, cast_zero, cast_add, *]
theorem cast_pos (h : 0 < a) : (0 : R) < a := by
  have : 0 < a.num := by have := @Rat.num_nonneg a; have := @Rat.num_eq_zero a; grind
  rw [rational, ofRat, Field.div_eq_mul_inv]
  exact OrderedRing.mul_pos (OrderedRing.pos_intCast_of_pos _ this)
    (Field.IsOrdered.inv_pos_iff.2 (OrderedRing.pos_natCast_of_pos _ a.den_pos))
theorem cast_lt : a < b ↔ (a : R) < b := by
  have := cast_pos (R := R) (a - b); have := cast_pos (R := R) (b - a); grind [cast_sub]
theorem cast_le : a ≤ b ↔ (a : R) ≤ b := by have := cast_lt (R := R) b a; grind
theorem cast_same : a = b ↔ (a : R) = b := by have := cast_le (R := R) a b; have := cast_le (R := R) b a; grind
end Rationals

macro "into_field " R:term " at " h:ident : tactic => `(tactic| simp only [cast_le (R := $R), cast_lt (R := $R),
  cast_same (R := $R), cast_add, cast_sub, cast_mul, cast_div, cast_pow, cast_zero, cast_one, cast_two, cast_sum] at $h:ident)

/-- Row by row, since the usual way recurses as deep as there are rows. -/
instance (priority := high) byRow (n : Nat) (p : Nat → Prop) [DecidablePred p] : Decidable (∀ i < n, p i) :=
  decidable_of_bool ((List.range n).all (p ·)) (by simp)
