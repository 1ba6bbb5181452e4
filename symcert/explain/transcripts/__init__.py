"""Checked proofs, arranged as arguments. `render/` prints them."""
