"""Trusted: exact numbers and rational functions, reading and printing them, and deciding their signs."""
