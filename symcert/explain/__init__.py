"""Proofs of instances and theorems, and explanations of what went wrong. Nothing here gives a verdict."""
