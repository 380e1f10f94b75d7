"""Text to vectors as a scikit-learn estimator."""

from collections.abc import Iterable
from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from textproc.counting import TermCounts, count_terms
from textproc.errors import TextError
from textproc.settings import Norm, SegmenterName, TextSettings, Weighting, parse_share
from textproc.shards.cutting import cut_into_shards
from textproc.shards.workers import LocalWorkers, Shards
from textproc.vocabulary import Vocabulary

_DEFAULT = TextSettings()


class Vectorizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc,call-arg]
    """Turn Chinese and English texts into a CSR matrix of float32 TF-IDF rows of unit length.

    The parameters are those of `TextSettings`; `max_df` may also be written as "90%". After fitting, `vocabulary_`
    is the `Vocabulary`, and `get_feature_names_out()` gives each column's word.
    """

    def __init__(
        self,
        *,
        segmenter: SegmenterName = _DEFAULT.segmenter,
        user_words: Iterable[str] | None = None,
        stop_words: Iterable[str] | None = None,
        builtin_stop_words: bool = True,
        characters: bool | None = None,
        ngrams: int = _DEFAULT.ngrams,
        min_llr: float = _DEFAULT.min_llr,
        min_df: int | None = None,
        max_df: float | str | None = None,
        min_count: int = _DEFAULT.min_count,
        max_terms: int = _DEFAULT.max_terms,
        weighting: Weighting = _DEFAULT.weighting,
        norm: Norm = _DEFAULT.norm,
    ) -> None:
        self.segmenter = segmenter
        self.user_words = user_words
        self.stop_words = stop_words
        self.builtin_stop_words = builtin_stop_words
        self.characters = characters
        self.ngrams = ngrams
        self.min_llr = min_llr
        self.min_df = min_df
        self.max_df = max_df
        self.min_count = min_count
        self.max_terms = max_terms
        self.weighting = weighting
        self.norm = norm

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        self._fit(X)
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> sparse.csr_matrix:
        return self._weigh(self._fit(X))

    def transform(self, X: Iterable[str]) -> sparse.csr_matrix:
        check_is_fitted(self)
        return self._weigh(_count(X, self.vocabulary_.settings))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(self.vocabulary_.words, dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    def _fit(self, texts: Iterable[str]) -> Shards[TermCounts]:
        parameters = self.get_params()
        parameters["max_df"] = None if self.max_df is None else parse_share(str(self.max_df))
        for name in ("user_words", "stop_words"):
            parameters[name] = tuple(_strings(() if parameters[name] is None else parameters[name], name))
        settings = TextSettings(**parameters)
        counts = _count(texts, settings)
        self.vocabulary_ = Vocabulary.fit(counts, settings)
        return counts

    def _weigh(self, counts: Shards[TermCounts]) -> sparse.csr_matrix:
        blocks = list(counts.map(self.vocabulary_.weigh))
        if not blocks:
            return sparse.csr_matrix((0, len(self.vocabulary_)), dtype=np.float32)
        return sparse.csr_matrix(sparse.vstack(blocks, format="csr"))


def _count(texts: Iterable[str], settings: TextSettings) -> Shards[TermCounts]:
    return LocalWorkers().keep(count_terms, cut_into_shards(_strings(texts, "the texts"), len), settings)


def _strings(values: Iterable[object], name: str) -> Iterable[str]:
    if isinstance(values, str | bytes | PathLike):
        raise TextError(f"One string or path was given as {name}. Give a list of strings, such as a file's lines.")
    if len(getattr(values, "shape", ())) > 1:  # going through a data frame would give the names of its columns
        raise TextError(f'A table was given as {name}. Give one column, such as frame["text"].')
    for place, value in enumerate(values):
        if not isinstance(value, str):
            raise TextError(f'Item {place} of {name} is {value!r:.40}. Give strings; in pandas, use .fillna("").')
        yield value
