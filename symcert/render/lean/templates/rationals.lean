-- Everything is counted from 0.

/-- A rational number stands in R for its numerator over its denominator. -/
@[coe] def rational (q : Rat) : R := Field.NormNum.ofRat q
instance : CoeTail Rat R := ⟨rational⟩

def sum {α : Type} (f : α → R) : List α → R
  | [] => 0
  | a :: rest => f a + sum f rest
-- A sum takes in the product or quotient after its comma, and stops at the next + or -.
notation "∑ " i:max " < " n ", " term:67 => sum (fun i : Nat => term) (List.range n)
