"""The stored articles most like one: its heaviest terms are looked up, and the best matches are compared in full."""

from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sqlalchemy import Connection

from newsloom.jobs.corpus.stored import stored_counts
from newsloom.jobs.text_settings import kept_text_settings
from newsstore import search as full_text
from newsstore import terms
from newsstore.selection import Selection
from textproc.queries import IndexedTerm, QueryWord
from textproc.settings import TextSettings
from textproc.weighting import inverse_frequencies, weigh

PROBES = 24
PROBE_POSTINGS = 6_000  # articles that the probes may match in all; more finds more, and takes longer
FEWEST_PROBES = 3  # used however common they are
SPARE_CANDIDATES = 30  # compared beyond those asked for
MOST_RELATED = 500


@dataclass(frozen=True, slots=True)
class _Vectors:
    matrix: sparse.csr_array
    terms: list[str]  # of the columns
    df: NDArray[np.int64]  # in the whole store


def nearest(db: Connection, number: int, selection: Selection, count: int) -> list[tuple[int, float]]:
    """Give the numbers and cosines of up to `count` articles, the nearest first."""
    # Pages that have a site's notice for a body would all be copies of one another, so they go by their titles.
    settings = replace(kept_text_settings(db), ngrams=1, norm="l2", stray_bodies=False)
    probes = _probes(_vectors(db, [number], settings))
    if not probes:
        return []
    wanted = min(count, MOST_RELATED) + SPARE_CANDIDATES
    candidates = full_text.others_holding_any(db, probes, number, selection, limit=wanted)
    vectors = _vectors(db, [number, *candidates], settings).matrix
    cosines = (vectors @ vectors[:1].toarray()[0])[1:]
    places = np.argsort(-cosines, kind="stable")[:count]
    return [(candidates[place], float(cosines[place])) for place in places if cosines[place] > 0]


def _vectors(db: Connection, numbers: list[int], settings: TextSettings) -> _Vectors:
    """Weigh some articles by the whole store's frequencies."""
    counts = stored_counts(db, numbers, settings)
    names = counts.terms.to_list()
    total, known = terms.frequencies(db, names)
    df = np.fromiter(map(known.get, names, repeat(1)), np.int64, len(names))
    idf = inverse_frequencies(df, max(total, 1), settings.weighting)
    return _Vectors(weigh(counts.matrix, idf, settings), names, df)


def _probes(own: _Vectors) -> list[QueryWord]:
    """Choose the article's heaviest terms that other articles hold too, for as long as they are cheap to look up."""
    probes, postings = list[QueryWord](), 0
    columns = own.matrix.indices[np.argsort(-own.matrix.data, kind="stable")]
    for column, holders in zip(columns.tolist(), own.df[columns].tolist(), strict=True):
        if holders > 1 and (len(probes) < FEWEST_PROBES or postings + holders <= PROBE_POSTINGS):
            probes.append(IndexedTerm(own.terms[column]))
            postings += holders
            if len(probes) == PROBES:
                break
    return probes
