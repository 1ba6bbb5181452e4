"""Trusted: immutable problems, certificates, verdicts and proof steps."""
