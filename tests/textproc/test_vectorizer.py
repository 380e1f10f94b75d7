import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from textproc import TextError, Vectorizer
from textproc.shards import cutting

TEXTS = ["球队赢得比赛", "球队输掉比赛", "银行下调利率", "銀行上調利率"]


def test_rows_are_float32_csr_of_unit_length_or_empty():
    X = Vectorizer().fit_transform(iter([*TEXTS, "的", ""]))
    assert (X.format, X.dtype, X.indices.dtype) == ("csr", np.float32, np.int32)
    np.testing.assert_allclose(np.linalg.norm(X.toarray(), axis=1), [1, 1, 1, 1, 0, 0], atol=1e-6)


def test_it_works_in_a_pipeline_that_is_cloned_and_pickled():
    pipeline = clone(make_pipeline(Vectorizer(max_df="90%", stop_words=["比赛"]), LogisticRegression()))
    pipeline = pickle.loads(pickle.dumps(pipeline.fit(TEXTS, ["sport", "sport", "money", "money"])))
    assert pipeline.predict(["利率不变", "球队训练"]).tolist() == ["money", "sport"]
    assert "比赛" not in pipeline[0].get_feature_names_out()


def test_shards_do_not_change_the_matrix(monkeypatch):
    whole = Vectorizer().fit_transform(TEXTS).toarray()
    monkeypatch.setattr(cutting, "SHARD_ARTICLES", 1)
    np.testing.assert_array_equal(Vectorizer().fit(TEXTS).transform(TEXTS).toarray(), whole)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("球队", "Give a list of strings"),
        (Path("texts.txt"), "a file's lines"),
        (pd.Series(["球队", np.nan]), "Item 1 of the texts is nan.*fillna"),
        (pd.DataFrame({"headline": TEXTS, "story": TEXTS}), "Give one column"),
        ([], "no words"),
    ],
)
def test_bad_texts_are_explained(texts, message):
    with pytest.raises(TextError, match=message):
        Vectorizer().fit(texts)


def test_it_must_be_fitted_first():
    with pytest.raises(NotFittedError):
        Vectorizer().transform(TEXTS)
