"""XᵀX from the filled cells alone, for a table that is too large and too empty to multiply densely."""

import numpy as np
from numpy.typing import NDArray

from recommend.rows import Numbers, SparseRows
from textproc.compiling import compiled
from textproc.shards.workers import LocalWorkers

ITEMS_PER_BLOCK = 128  # few enough to share out evenly between cores, though some items have most of the readers


def add_products(table: SparseRows, gram: NDArray[np.float32]) -> None:
    """Add the dot product of each two columns. A row of the result has one thread, so any number give the same."""
    unsigned = table._replace(columns=table.columns.view(np.uint32), values=table.values.astype(np.float32))
    blocks = np.split(np.arange(table.width), range(ITEMS_PER_BLOCK, table.width, ITEMS_PER_BLOCK))
    list(LocalWorkers().map(_add_rows, blocks, table.transposed(), unsigned, gram))


@compiled
def _add_rows(items: Numbers, raters: SparseRows, table: SparseRows, gram: NDArray[np.float32]) -> None:
    for item in items:
        row = np.zeros(table.width)  # summed in single precision, a million readers' products would drift
        for own in range(raters.starts[item], raters.starts[item + 1]):
            reader, value = raters.columns[own], np.float32(raters.values[own])
            cells = slice(table.starts[reader], table.starts[reader + 1])
            columns, values = table.columns[cells], table.values[cells]
            for cell in range(len(columns)):
                row[columns[cell]] += value * values[cell]
        gram[item] += row
