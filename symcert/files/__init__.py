"""Trusted: certificate files and data tables."""
