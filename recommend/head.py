"""The head of a catalogue: the items with enough readers to be compared each with each, in one dense matrix."""

import math

import numpy as np
from numpy.typing import NDArray

from recommend.rows import Floats, Numbers, SparseRows, best, places

Matrix = NDArray[np.float32]

BYTES_PER_PAIR = 36  # at the peak of the dearest model, when it solves for a reader who has rated nearly every item
# Readers multiplied at a time. A large head takes more, as every block costs a pass over its matrix.
LEAST_BLOCK = 1_024
SPARSE_COST = 100  # cells of a dense product that take as long as one pair of filled cells does
WORTH_COMPILING = 10**11  # cells of a dense product that take as long as loading Numba does
READER_DISCOUNT = 0.25  # the power of a history's length; at 0 a few heavy raters decide all weights
# A regression costs the cube of its size and learns little of an item with a handful of readers, so those are left
# to the tail, unless the whole catalogue can be fitted in a moment.
LEAST_READERS = 5
SMALL_CATALOGUE = 2_000


def choose_head(readers: Floats, memory_mb: float) -> Numbers:
    """The items of the head in order of number, given how many readers each has."""
    worth_fitting = max(SMALL_CATALOGUE, int(np.count_nonzero(readers >= LEAST_READERS)))
    room = math.sqrt(memory_mb * 1e6 / BYTES_PER_PAIR)
    size = max(1, int(min(room, worth_fitting)))
    return np.sort(best(np.where(readers > 0, readers, -np.inf), size))


def discount_heavy_readers(table: SparseRows) -> SparseRows:
    """The result has a mean square of 1, so that a ridge means the same on any scale."""
    values = table.values * table.lengths()[table.rows()] ** (-READER_DISCOUNT / 2)
    squares = values**2
    return table.with_values(values / np.sqrt(squares.mean())) if squares.any() else table


def gram_of_readers(table: SparseRows, head: Numbers) -> Matrix:
    """XᵀX, where X has a row for each reader and a column for each item of the head."""
    gram = np.zeros((len(head), len(head)), dtype=np.float32)
    saved = table.height * len(head) ** 2 - SPARSE_COST * int(np.square(table.lengths()).sum())
    if saved > WORTH_COMPILING:
        from recommend.products import add_products

        place = places(head, table.width).astype(np.int32)[table.columns]
        add_products(table._replace(columns=place, width=len(head)).where(place >= 0), gram)
        return gram
    step = max(LEAST_BLOCK, len(head))
    for first in range(0, table.height, step):
        block = table.dense(first, first + step, head)
        gram += block.T @ block
    return gram


def weighted_rows(matrix: Matrix, rows: Numbers, weights: Floats | Matrix) -> Floats:
    """The weighted sum of some rows. Unlike BLAS, einsum adds in one order on any number of threads."""
    total: Floats = np.einsum("i,ij", weights, matrix.take(rows, axis=0, mode="clip"))  # unchecked is twice as fast
    return total
