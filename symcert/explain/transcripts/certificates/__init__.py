"""What the transcripts of all certificates share, in the order in which a reader meets it.

- `outline` puts the parts together.
- `proposition` and `claims` state the result.
- `in_numbers` proves it for a small certificate: `multipliers` finds the terms, and `expansion` writes identity (10).
- `in_symbols` proves it for a large one, from the `conditions` of its form.
- `signs` and `coverage` give the reasons that a family also needs.
- `checks` words what the kernel decided, and `rejection` is for a certificate that is not proved.

A `Witness` is one case of a certificate, and has the kernel decide each step that is printed of it. A `Story` is what
these modules ask of a kind of problem.
"""
