"""The general theorems, by name."""

from symcert.explain.theorems import densities, forms, geometry, optimality

LIBRARY = {
    "identity-10": optimality.CONVEX,
    "identity-10-bounded": optimality.BOUNDED,
    "identity-10-isotonic": optimality.ISOTONIC,
    "identity-10-program": optimality.PROGRAM,
    "merging": geometry.MERGING,
    "extension": geometry.EXTENSION,
    "slater": geometry.SLATER,
    "chord-form": forms.CHORDS,
    "chord-lift": forms.CHORD_LIFT,
    "jensen-lift": forms.JENSEN_LIFT,
    "non-unique-prediction": geometry.PREDICTION,
    "non-expansive": optimality.NONEXPANSIVE,
    "moments": optimality.MOMENTS,
    "density-chain": densities.CHAIN,
    "density-scaling": densities.SCALING,
    "unbounded-likelihood": densities.UNBOUNDED,
}
