/-! # The proof. Lean checks all that follows, so none of it needs to be read.

Its names start with an underscore, as no name of a theorem does. -/

section Sums
variable {f g : R → R} {l : List R} {a b c : R}

theorem _trans (h : a = b) (k : b = c) : a = c := h.trans k
theorem _symm (h : a = b) : b = a := h.symm
theorem _rfl : a = a := rfl
theorem _itself {α : Type} (x : α) : x = x := rfl
theorem _at {α : Type} {F G : R → α} (h : F = G) (k : a = b) : F a = G b := congr h k
theorem _inverses (h : a = b) : a⁻¹ = b⁻¹ := congrArg _ h
theorem _under (h : ∀ i, f i = g i) : total f l = total g l := by rw [funext h]
theorem _of_none : total (fun _ => (0 : R)) l = 0 := by induction l <;> grind [total]
theorem _of_sum (h : total f l = a) (k : total g l = b) : total (fun i => f i + g i) l = a + b := by
  subst h k; induction l <;> grind [total]
theorem _of_multiple (h : total f l = a) : total (fun i => c * f i) l = c * a := by
  subst h; induction l <;> grind [total]
theorem _swap {f : R → R → R} {k : List R} :
    total (fun i => total (fun j => f i j) k) l = total (fun j => total (fun i => f i j) l) k := by
  induction l with
  | nil => exact _of_none.symm
  | cons a l ih => exact (_of_sum rfl ih.symm).symm
theorem _of_longer : total f (l ++ [a]) = total f l + f a := by induction l <;> grind [total]
theorem _of_ones {m : Nat} : ∑ _i ≤ m, (1 : R) = (m : R) := by
  induction m with
  | zero => exact Semiring.natCast_zero.symm
  | succ m ih => rw [members, _of_longer, ih, Semiring.natCast_succ]
end Sums

section Ranges
variable {m : Nat} {a b i j : R}

def _Whole (a : R) : Prop := ∃ z : Int, a = (z : R)
theorem _whole_size (m : Nat) : _Whole (m : R) := ⟨m, (Ring.intCast_natCast m).symm⟩
theorem _whole_number (k : Nat) : _Whole (OfNat.ofNat k : R) := Semiring.ofNat_eq_natCast (α := R) k ▸ _whole_size k
theorem _whole_add : _Whole a → _Whole b → _Whole (a + b)
  | ⟨y, h⟩, ⟨z, k⟩ => ⟨y + z, by rw [h, k, Ring.intCast_add]⟩
theorem _whole_neg : _Whole a → _Whole (-a)
  | ⟨z, h⟩ => ⟨-z, by rw [h, Ring.intCast_neg]⟩
theorem _whole_sub (h : _Whole a) (k : _Whole b) : _Whole (a - b) :=
  Ring.sub_eq_add_neg a b ▸ _whole_add h (_whole_neg k)
theorem _whole_gap (h : _Whole a) (k : _Whole b) (less : a < b) : a + 1 ≤ b := by
  obtain ⟨z, e⟩ := _whole_sub k h
  have := OrderedRing.nonneg_intCast_of_nonneg (R := R) (z - 1)
  have := OrderedRing.nonneg_intCast_of_nonneg (R := R) (-z)
  simp only [Ring.intCast_sub, Ring.intCast_neg, Ring.intCast_one, ← e] at *
  by_cases 0 ≤ z - 1 <;> grind
theorem _member_iff : i ∈ members m ↔ _Whole i ∧ 1 ≤ i ∧ i ≤ (m : R) := by
  induction m with
  | zero => rw [members, Semiring.natCast_zero]; grind
  | succ m ih =>
    have := _whole_add (_whole_size (R := R) m) (_whole_number 1)
    have := fun h => _whole_gap (_whole_size m) (b := i) h
    have := OrderedRing.natCast_nonneg (R := R) (a := m)
    rw [members, Semiring.natCast_succ, List.mem_append, ih, List.mem_singleton]
    generalize (m : R) = size at *
    grind
theorem _whole_member (h : i ∈ members m) : _Whole i := (_member_iff.1 h).1
theorem _member (h : _Whole i) (low : 1 ≤ i) (high : i ≤ (m : R)) : i ∈ members m := _member_iff.2 ⟨h, low, high⟩
theorem _same_member (e : i = j) (h : i ∈ members m) : j ∈ members m := e ▸ h
theorem _first (m : Nat) : ∀ i ∈ members m, (i : R) ≥ 1 := fun _ h => (_member_iff.1 h).2.1
theorem _last (m : Nat) : ∀ i ∈ members m, (i : R) ≤ (m : R) := fun _ h => (_member_iff.1 h).2.2
theorem _next (m : Nat) : ∀ i ∈ members m, ∀ j ∈ members m, (i : R) < j → i + 1 ≤ j :=
  fun _ h _ k => _whole_gap (_whole_member h) (_whole_member k)
theorem _size_member (h : 1 ≤ m) : (m : R) ∈ members m := by
  obtain ⟨k, rfl⟩ : ∃ k, m = k + 1 := ⟨m - 1, by omega⟩
  simp [members, Semiring.natCast_succ]
theorem _one_member (h : 1 ≤ m) : (1 : R) ∈ members m :=
  _member (_whole_number 1) (by grind) (_first m _ (_size_member h))
theorem _induction (P : R → Prop) (base : P 1) (step : ∀ i ∈ members m, i + 1 ≤ (m : R) → P i → P (i + 1)) :
    ∀ i ∈ members m, P i := by
  have below : ∀ k ≤ m, ∀ i ∈ members k, P i := by
    intro k
    induction k with
    | zero => simp [members]
    | succ k ih =>
      intro small i h
      rcases List.mem_append.1 h with h | h
      · exact ih (by omega) i h
      obtain rfl := List.mem_singleton.1 h
      by_cases zero : k = 0
      · rw [zero, Semiring.natCast_zero]; exact (by grind : (1 : R) = 0 + 1) ▸ base
      have own := _size_member (R := R) (m := k) (by omega)
      have fits := OrderedRing.natCast_le_natCast_of_le (R := R) _ _ small
      rw [Semiring.natCast_succ] at fits
      exact step _ (_member (_whole_size k) (_first k _ own) (by grind)) fits (ih (by omega) _ own)
  exact below m (Nat.le_refl m)
end Ranges

section Signs
variable {a b c : R} {n z p n' z' p' : Bool} {f : R → R} {l : List R} {m : Nat}

/-- The number is negative only if n, zero only if z, and positive only if p. -/
def _Has (n z p : Bool) (a : R) : Prop := (a < 0 ∧ n) ∨ (a = 0 ∧ z) ∨ (0 < a ∧ p)
theorem _any (a : R) : _Has true true true a := by grind [_Has]
theorem _zero : _Has false true false (0 : R) := by grind [_Has]
theorem _neg (h : _Has n z p a) : _Has p z n (-a) := by grind [_Has]
theorem _add (h : _Has n z p a) (k : _Has n' z' p' b) :
    _Has (n || n') (z && z' || n && p' || p && n') (p || p') (a + b) := by
  have := _any (a + b)
  rcases h with h | h | h <;> rcases k with k | k | k <;> grind [_Has]
theorem _mul (h : _Has n z p a) (k : _Has n' z' p' b) :
    _Has (n && p' || p && n') (z || z') (p && p' || n && n') (a * b) := by
  rcases h with ⟨h, _⟩ | ⟨rfl, _⟩ | ⟨h, _⟩ <;> rcases k with ⟨k, _⟩ | ⟨rfl, _⟩ | ⟨k, _⟩ <;> first
    | exact .inr (.inr ⟨OrderedRing.mul_pos h k, by simp [*]⟩)
    | exact .inr (.inr ⟨OrderedRing.mul_pos_of_neg_of_neg h k, by simp [*]⟩)
    | exact .inl ⟨OrderedRing.mul_neg_of_pos_of_neg h k, by simp [*]⟩
    | exact .inl ⟨OrderedRing.mul_neg_of_neg_of_pos h k, by simp [*]⟩
    | exact .inr (.inl ⟨by grind, by simp [*]⟩)
theorem _square (h : _Has n z p a) : _Has false z (n || p) (a * a) := by
  rcases h with ⟨h, _⟩ | ⟨rfl, _⟩ | ⟨h, _⟩
  · exact .inr (.inr ⟨OrderedRing.mul_pos_of_neg_of_neg h h, by simp [*]⟩)
  · exact .inr (.inl ⟨by grind, by simp [*]⟩)
  · exact .inr (.inr ⟨OrderedRing.mul_pos h h, by simp [*]⟩)
theorem _inv (h : _Has n z p a) : _Has n z p a⁻¹ := by
  simpa only [_Has, Field.IsOrdered.inv_pos_iff, Field.IsOrdered.inv_neg_iff, Field.inv_eq_zero_iff] using h
theorem _sum_of_list (h : ∀ i ∈ l, _Has n z p (f i)) : _Has n true p (total f l) := by
  induction l with
  | nil => grind [_Has, total]
  | cons a l ih =>
    have := _add (h a (by simp)) (ih fun i k => h i (by simp [k]))
    grind [_Has, total]
theorem _others {i : R} (h : ∀ i ∈ l, _Has n z p (f i)) (k : i ∈ l) : _Has n true p (total f l - f i) := by
  obtain ⟨before, after, rfl⟩ := List.append_of_mem k
  have rest : total f (before ++ i :: after) - f i = total f (before ++ after) := by
    clear h k; induction before <;> grind [total]
  exact rest ▸ _sum_of_list fun j k => h j (by grind)
theorem _sum (size : 1 ≤ m) (h : ∀ i ∈ members m, _Has n z p (f i)) : _Has n (z || n && p) p (total f (members m)) := by
  have := _add (h _ (_one_member size)) (_others h (_one_member size))
  rw [show f 1 + (total f (members m) - f 1) = total f (members m) by grind] at this
  grind [_Has]
theorem _telescope (m : Nat) (f : R → R) : (∑ i ≤ m, f (i + 1)) - (∑ i ≤ m, f i) = f ((m : R) + 1) - f 1 := by
  induction m with
  | zero => rw [Semiring.natCast_zero, show (0 : R) + 1 = 1 by grind]; grind [members, total]
  | succ m ih => rw [members, _of_longer, _of_longer, Semiring.natCast_succ]; grind

-- For each relation: the signs of its slack, the way back, and proof by contradiction.
theorem _from_lt (h : a < b) : _Has false false true (b - a) := by grind [_Has]
theorem _from_le (h : a ≤ b) : _Has false true true (b - a) := by grind [_Has]
theorem _from_eq (h : a = b) : _Has false true false (a - b) := by grind [_Has]
theorem _from_ne (h : a ≠ b) : _Has true false true (a - b) := by grind [_Has]
theorem _to_lt (e : b - a = c) (h : _Has n z p c) (k : (n || z) = false := by decide) : a < b := by grind [_Has]
theorem _to_le (e : b - a = c) (h : _Has n z p c) (k : n = false := by decide) : a ≤ b := by grind [_Has]
theorem _to_eq (e : a - b = c) (h : _Has n z p c) (k : (n || p) = false := by decide) : a = b := by grind [_Has]
theorem _to_ne (e : a - b = c) (h : _Has n z p c) (k : z = false := by decide) : a ≠ b := by grind [_Has]
theorem _not_lt (h : b ≤ a → (0 : R) ≠ 0) : a < b := by grind
theorem _not_le (h : b < a → (0 : R) ≠ 0) : a ≤ b := by grind
theorem _not_eq (h : a ≠ b → (0 : R) ≠ 0) : a = b := by grind
theorem _not_ne (h : a = b → (0 : R) ≠ 0) : a ≠ b := by grind
theorem _cases {P : Prop} (h : a ≤ b → P) (k : b < a → P) : P := by grind
theorem _sides (P : R → R → Prop) {a' b' : R} (left : a = a') (right : b = b') (h : P a b) : P a' b' := left ▸ right ▸ h

-- The two laws that `grind` does not find.
theorem _by_squares (s t : R) (h : t ≥ 0) (k : s ^ 2 ≤ t ^ 2) : s ≤ t := by
  have := OrderedRing.mul_pos (a := s - t) (b := s + t); grind
theorem _abs_product (u s t : R) (h : u = s * t) : absolute u = absolute s * absolute t := by
  have product : 0 ≤ absolute s * absolute t := by apply OrderedRing.mul_nonneg <;> grind [absolute, greater]
  have : absolute s * absolute t = u ∨ absolute s * absolute t = -u := by grind [absolute, greater]
  generalize absolute s * absolute t = v at *
  clear h; grind [absolute, greater]
end Signs
