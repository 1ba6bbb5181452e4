"""What the searches assume of HiGHS, PIQP, Clarabel and QDLDL. A release that changed it would only lose answers."""

import highspy
import numpy as np
import pytest
from scipy import sparse

from symcert import SymcertError
from symcert.solvers import curvature
from symcert.solvers.algebra import conditioning, highs
from symcert.solvers.sparse import barriers

INF = np.inf


def test_highs_gives_the_sides_of_columns_and_of_rows(capfd):
    """The least of a − b + c − d has a, b at their bounds, and the rows 2c and 2d at their lower and upper limits."""
    matrix = sparse.csc_array([[0, 0, 2, 0], [0, 0, 0, 2], [1, 1, 1, 1e30]])
    of_columns = np.array([0, 0, -INF, -INF]), np.array([1, 1, INF, INF])
    solver = highs.loaded(
        matrix, np.array([1, -1, 1, -1]), of_columns, (np.array([1, -1, -INF]), np.array([5, 0, INF]))
    )
    solver.run()
    assert solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    assert [side.tolist() for side in highs.sides(solver)] == [[-1, 1, 0, 0], [-1, 1, 0]]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("option", [{"no_such_option": 1}, {"small_matrix_value": 0.0}])
def test_an_option_that_highs_ignores_is_an_error(option):
    solver = highspy.Highs()
    solver.silent()
    with pytest.raises(SymcertError, match="refused"):
        highs.set_options(solver, **option)


def test_highs_repairs_a_singular_basis():
    matrix = np.array([[1.0, 2, 0, 1], [2, 4, 0, 2], [0, 0, 0, 3]])
    rows, columns = conditioning._pivots(sparse.csc_array(matrix))
    assert len(rows) == len(columns) == np.linalg.matrix_rank(matrix[rows][:, columns]) == 2


@pytest.mark.parametrize("method", [barriers._piqp, barriers._clarabel])
def test_interior_points_have_our_signs_and_read_the_whole_hessian(method, capfd):
    """At v = (1, −1, 2, 3) the gradient is (−8, −1, 2, 4). The last variable's lower bound takes up its 4."""
    hessian = sparse.csc_array([[2.0, 1, 0, 0], [1, 2, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]])
    matrix = sparse.csr_array([[1.0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0]])
    low, high = np.array([-INF, -5, -INF, 3, -INF, 1, 2]), np.array([INF, INF, INF, 4, 0, 1, 9])
    found = method(hessian, matrix, np.array([-9.0, 0, 0, 4]), low, high)
    assert found.error() < barriers.GOOD_ENOUGH
    assert found.values == pytest.approx([1, -1, 2, 3])
    assert found.multipliers == pytest.approx([1, 7, -2])
    assert found.duals == pytest.approx(np.array([[0, 0, 0, 4, 0, 0, 2], [0, 0, 0, 0, 1, 0, 0]]), abs=1e-7)
    assert found.slacks == pytest.approx(np.array([[1, 4, 1, 0, 1, 1, 0], [1, 1, 1, 1, 0, 1, 7]]), abs=1e-7)
    assert capfd.readouterr() == ("", "")


def test_qdldl_gives_a_unit_lower_factor_in_its_own_order():
    """The first row is full, so it is eliminated last."""
    matrix = np.diag([9.0, 2, 3, 4, 5])
    matrix[0, 1:] = matrix[1:, 0] = 1
    matrix[1, 3] = matrix[3, 1] = -1
    factor, spare = curvature._root(sparse.csc_array(matrix))
    assert (factor @ factor.T).toarray() + spare * np.eye(5) == pytest.approx(matrix)
