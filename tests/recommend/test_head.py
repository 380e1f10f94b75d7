import numpy as np
import pytest

from recommend import head
from recommend.rows import SparseRows


@pytest.mark.parametrize("worth_compiling", [-np.inf, np.inf])
@pytest.mark.parametrize("seed", range(3))
def test_sparse_and_dense_products_give_the_gram_matrix_of_the_head(monkeypatch, worth_compiling, seed):
    monkeypatch.setattr(head, "WORTH_COMPILING", worth_compiling)
    rng = np.random.default_rng(seed)
    full = rng.normal(size=(1_100, 400)) * (rng.random((1_100, 400)) < 0.01)
    rows, columns = full.nonzero()
    chosen = np.sort(rng.permutation(400)[:300])
    gram = head.gram_of_readers(SparseRows.from_sorted(rows, columns, full[rows, columns], full.shape), chosen)
    np.testing.assert_allclose(gram, full[:, chosen].T @ full[:, chosen], atol=1e-4)
