"""Questions about a fit. The searches here are untrusted: the kernel checks the witness of every answer."""

from symcert.explore.counterexamples import find_counterexample
from symcert.explore.flows import flow_paths
from symcert.explore.interpolation import interpolate
from symcert.explore.predictions import predict
from symcert.explore.questions import jensen_vertices, pooled_fit, slope_range, stability
from symcert.explore.sensitivity import response_range

__all__ = [
    "find_counterexample",
    "flow_paths",
    "interpolate",
    "jensen_vertices",
    "pooled_fit",
    "predict",
    "response_range",
    "slope_range",
    "stability",
]
