"""PLSI (Hofmann 1999), as Das, Datar, Garg and Rajaram 2007 use it for news.

EM fits p(s|u) = sum over z of p(z|u) p(s|z) from time to time. Between fits, a reader is folded in from the articles
that the fit knew, and p(s|z) is the article's share of community z's latest clicks, so new articles count at once.
"""

import math

import numpy as np
from numpy.typing import NDArray

from recommend.feed.clicks import Crowd
from recommend.feed.reasons import Cause, Reason
from recommend.feed.request import Request
from recommend.feed.signals.base import Feature, Signal
from recommend.feed.tally import Articles, Tally, Values, row_of
from recommend.feed.timelines import Clicks, between
from textproc.compiling import compiled

COMMUNITIES = 8
FITTED = 20_000  # clicks; with ROUNDS, it sets the pause that a fit causes
ROUNDS = 25
FITS = 12  # at least this many in the time that those clicks span
HISTORY = 20  # a reader's last clicks, from which they are folded in
SCANNED = 400  # the last clicks, which give p(s|z)
FADE = 0.995  # from one of those clicks to the one before
NOMINEES = 10

_SCRAMBLERS = np.random.default_rng(0).integers(2**62, size=COMMUNITIES) * 2 + 1


class Plsi(Signal):
    name = "plsi"
    features = (Feature("chance in the reader's communities", 0.003, 0.05), Feature("chance in any community", 0.003))

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self._tally = request.tally(2)
        _share_clicks(request.crowd, request.history[-HISTORY:], _latest_fit(request), self._tally)

    def nominate(self) -> Articles:
        return self._tally.best(0, NOMINEES, self.request.allowed)

    def measure(self, candidates: Articles) -> Values:
        return self._tally.of(candidates)

    def explain(self, article: int, measures: Values) -> Reason | None:
        return Reason(Cause.SIMILAR_READERS) if measures[0] > measures[1] else None


def fit_communities(clicks: Clicks, keys: NDArray[np.int64]) -> Values:
    """p(z|s) for every article, or zeros for one with no click. EM starts from the keys, so every run agrees."""
    articles, article_rows = np.unique(clicks["article"], return_inverse=True)
    readers, reader_rows = np.unique(clicks["reader"], return_inverse=True)
    start = 1 + (keys[articles, None] * _SCRAMBLERS) / 2.0**63
    counts = _expect_and_maximise(reader_rows, article_rows, np.ones((len(readers), COMMUNITIES)), start)
    communities = np.zeros((articles.max(initial=-1) + 1, COMMUNITIES))
    communities[articles] = counts / counts.sum(axis=1, keepdims=True)
    return communities


def _latest_fit(request: Request) -> Values:
    """The fit at the last round time. Round times depend on the clicks alone, so a restart comes to the same fit."""
    crowd = request.crowd
    span = crowd.latest - crowd.clicks[-FITTED:][0]["time"] if len(crowd.clicks) else 0
    period = 2.0 ** math.floor(math.log2(max(span / FITS, 1)))
    clicks = request.memory.log.crowd(crowd.latest // period * period).clicks[-FITTED:]
    edition = clicks[:1].tobytes(), clicks[-1:].tobytes(), len(clicks)
    return request.memory.derive(Plsi.name, edition, lambda: fit_communities(clicks, request.facts["key"]))


@compiled
def _expect_and_maximise(
    readers: NDArray[np.intp], articles: NDArray[np.intp], by_reader: Values, by_article: Values
) -> Values:
    """Improve the expected clicks of each reader and of each article in each community, and give the articles'."""
    shares, sizes = np.empty(COMMUNITIES), np.ones(COMMUNITIES)
    for _ in range(ROUNDS):
        tastes, appeals = by_reader, by_article / sizes
        by_reader, by_article, sizes = np.zeros(by_reader.shape), np.zeros(by_article.shape), np.zeros(COMMUNITIES)
        for click in range(len(readers)):
            reader, article, total = readers[click], articles[click], 0.0
            for z in range(COMMUNITIES):
                shares[z] = tastes[reader, z] * appeals[article, z] + 1e-12
                total += shares[z]
            scale = 1 / total
            for z in range(COMMUNITIES):
                by_reader[reader, z] += shares[z] * scale
                by_article[article, z] += shares[z] * scale
                sizes[z] += shares[z] * scale  # in order of click, since that of the articles depends on arrival
    return by_article


@compiled
def _share_clicks(crowd: Crowd, history: Clicks, communities: Values, tally: Tally) -> None:
    latest = crowd.clicks[-SCANNED:][::-1]
    own, theirs, sizes = np.empty(COMMUNITIES), np.empty((len(latest), COMMUNITIES)), np.zeros(COMMUNITIES)
    _fold_in(history, communities, 1.0, own)
    for back, click in enumerate(latest):
        start, end = between(crowd.by_reader, click["reader"], crowd.since, crowd.at)
        _fold_in(crowd.by_reader.pool[max(start, end - HISTORY) : end], communities, FADE**back, theirs[back])
        for z in range(COMMUNITIES):
            sizes[z] += theirs[back, z]
    for back, click in enumerate(latest):
        row = row_of(tally, click["article"])
        for z in range(COMMUNITIES):
            tally.sums[row, 0] += own[z] * theirs[back, z] / sizes[z]
            tally.sums[row, 1] += theirs[back, z] / sizes[z] / COMMUNITIES


@compiled
def _fold_in(clicks: Clicks, communities: Values, weight: float, shares: Values) -> None:
    """Put `weight` times p(z|u) into `shares`. A reader of unknown articles belongs equally to all communities."""
    shares[:] = 0.01
    for click in clicks:
        if click["article"] < len(communities):
            for z in range(COMMUNITIES):
                shares[z] += communities[click["article"], z]
    scale = weight / shares.sum()
    for z in range(COMMUNITIES):
        shares[z] *= scale
