"""symcert's time and memory beside floating-point solvers. Run `python -m benchmarks --help`."""
