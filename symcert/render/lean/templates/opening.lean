open Lean.Grind Std
set_option autoImplicit false
set_option maxRecDepth 100000
set_option maxHeartbeats 0
set_option linter.all false
set_option linter.unusedSectionVars false
set_option linter.unusedVariables false
noncomputable section

/-! # The statement -/

-- R is any ordered field: the rationals, the reals, …
variable {R : Type} [Field R] [LE R] [LT R] [LawfulOrderLT R] [IsLinearOrder R] [OrderedRing R]
