"""A scikit-learn regressor whose every fit has a checked certificate. It needs the optional extra `sklearn`."""

try:
    from sklearn.utils.validation import validate_data  # noqa: F401
except ImportError as error:
    raise ImportError(
        "symcert.sklearn needs scikit-learn 1.10 or later. In symcert's folder, run: pip install '.[sklearn]'"
    ) from error

from symcert.sklearn.regressor import ShapeRegressor

__all__ = ["ShapeRegressor"]
