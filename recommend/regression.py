"""EASE's weights: each item's likings as a ridge regression on those of all other items, in closed form."""

from itertools import combinations_with_replacement

import numpy as np

from recommend.head import Matrix
from recommend.rows import Numbers, SparseRows, places

# Items that a reader likes in close succession have more in common than those years apart. So every run of this many
# likings is one more row of the regression, and a liking's runs together weigh this many times its reader's own row.
# More weight is better at filling the gaps in a history, and worse at foreseeing what a reader will like next.
RUN = 20
RUNS_WEIGHT = 1.0
QUICKLY_INVERTED = 1_500  # items, which NumPy inverts in less time than importing SciPy's routine takes
TILE = 256  # items each way, which fit the processor's cache


def gram_of_runs(timeline: SparseRows, head: Numbers) -> Matrix:
    """XᵀX with a row of X for each run. Two likings that are `gap` places apart share `RUN - gap` runs."""
    readers, columns = timeline.rows(), places(head, timeline.width)[timeline.columns]
    values = np.where(columns >= 0, timeline.values, 0).astype(np.float32)  # so the tail's cells add nothing
    half = np.zeros(len(head) ** 2, dtype=np.float32)
    for gap in range(min(RUN, len(values))):
        earlier, later = slice(len(values) - gap), slice(gap, None)
        share = RUNS_WEIGHT * (1 - gap / RUN) / (1 if gap else 2)  # the diagonal is in both halves
        products = share * values[earlier] * values[later] * (readers[earlier] == readers[later])
        np.add.at(half, np.maximum(columns[earlier] * len(head) + columns[later], 0), products)
    return _add_transpose(half.reshape(len(head), len(head)))


def regress(gram: Matrix, ridge: float) -> Matrix:
    """The weight of each item (a row) in predicting each other item (a column). It uses up the Gram matrix.

    An item's penalty is `ridge` plus its own sum of squares. That part acts as dropout (Steck, 2020), and grows with
    the data, so that one ridge suits sets of any size.
    """
    np.fill_diagonal(gram, 2 * gram.diagonal() + ridge)
    weights = _invert(gram)
    weights /= -weights.diagonal()
    np.fill_diagonal(weights, 0)
    return weights


def _invert(gram: Matrix) -> Matrix:
    """NumPy inverts in double precision, and makes no use of symmetry. The doubled diagonal makes single enough."""
    if len(gram) <= QUICKLY_INVERTED:
        return np.linalg.inv(gram)
    from scipy.linalg import lapack

    # The transpose is the same matrix, laid out as LAPACK needs it to work in place. It fills one triangle.
    factor, _ = lapack.spotrf(gram.T, overwrite_a=True, clean=True)
    inverse = _add_transpose(lapack.spotri(factor, overwrite_c=True)[0].T)
    np.fill_diagonal(inverse, inverse.diagonal() / 2)
    return inverse


def _add_transpose(square: Matrix) -> Matrix:
    """In place and in tiles, which is several times as fast as reading whole columns, and needs no second matrix."""
    for rows, columns in combinations_with_replacement([slice(at, at + TILE) for at in range(0, len(square), TILE)], 2):
        square[rows, columns] += square[columns, rows].T
        square[columns, rows] = square[rows, columns].T
    return square
