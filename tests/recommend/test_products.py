import numpy as np
import pytest

from recommend.products import add_products
from recommend.rows import SparseRows


def test_a_sum_over_many_readers_does_not_drift():
    readers, gram = 300_000, np.ones((1, 1), np.float32)
    add_products(SparseRows(np.arange(readers + 1), np.zeros(readers, np.int32), np.full(readers, 0.3), 1), gram)
    assert gram[0, 0] == pytest.approx(1 + readers * 0.09, rel=1e-6)
