"""The objectives and constraints, each written once.

These take exact values, whole columns of them, or sympy symbols alike, so what the kernel evaluates is what the
symbolic solver differentiates and what a transcript expands. A point or a slope is a sequence of d coordinates.
"""

from collections.abc import Sequence
from typing import Any

from symcert.exact.column import dot


def squared_error(w: Any, theta: Any, y: Any) -> Any:
    """One term of the loss (1)."""
    error = theta - y
    return w / 2 * (error * error)


def support_gap(theta_i: Any, zeta_i: Sequence[Any], x_i: Sequence[Any], theta_j: Any, x_j: Sequence[Any]) -> Any:
    """g_ij of (3): how far the plane at point i passes above the height at point j."""
    return theta_i + dot(zeta_i, [b - a for a, b in zip(x_i, x_j, strict=True)]) - theta_j


def order_gap(theta_i: Any, theta_j: Any) -> Any:
    """The isotonic constraint of a pair with x_i <= x_j."""
    return theta_i - theta_j


def chord_gap(h_before: Any, h_after: Any, theta_before: Any, theta: Any, theta_after: Any) -> Any:
    """c_i, the chord form of (11) at an inner point, whose neighbours are h_before and h_after away."""
    return -h_after * theta_before + (h_before + h_after) * theta - h_before * theta_after


def density_balance(eta: Any, eta_before: Any, delta: Any, p: Any, q: Any) -> Any:
    """(G3), η_k − η_{k−1} − Δ_k + p_k/q_k, multiplied by q_k so that a zero height is no pole."""
    return (eta - eta_before - delta) * q + p
