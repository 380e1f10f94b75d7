"""How much an article's readers have in common with this one. It finds lasting taste without any text."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from recommend.feed.clicks import Crowd, latest_on
from recommend.feed.reasons import Cause, Reason
from recommend.feed.request import Request
from recommend.feed.signals.base import Feature, Signal
from recommend.feed.tally import Articles, Tally, Values, row_of
from recommend.feed.timelines import between
from textproc.compiling import compiled

HISTORY = 100  # of this reader's last articles are compared
MOST_SHARED = 10_000  # readers of one article; beyond that, having it in common says nothing
AUDIENCE = 150  # a candidate's last readers; more measure taste better, at a cost in proportion
SCANNED = 1_000  # the last clicks, among which nominees are sought
FADE = 0.997  # from one of those clicks to the one before
NOMINEES = 20
WITNESSES = 20  # readers of an article whose clicks choose the one that its reason names; more are slower

# A row for every reader: what they share with this one, by rarity and by recency, and the length of their history.
Overlaps: TypeAlias = NDArray[np.float32]
RARE, RECENT, INVERSE_LENGTH, ROOT_LENGTH = range(4)
ANY_IN_COMMON = 5  # among the measures of `audience`


class SimilarReaders(Signal):
    """The first feature grows with popularity. The others are means over the article's own audience."""

    name = "similar-readers"
    features = (
        Feature("clicks by similar readers", 0.0002, 0.1),
        Feature("rare reads in common", 0.01),
        Feature("share of rare reads in common", 0.001, 0.1),
        Feature("share of last reads in common", 0.003, 0.1),
        Feature("squared cosine", 0.0005),
        Feature("squared share", 0.00005),
        Feature("any read in common", 0.15),
        Feature("appetite", 1),
    )

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self._overlaps = overlaps(request.crowd, request.read[:HISTORY], request.reader)
        self._tally = request.tally(1)
        _weigh_clicks(request.crowd, self._overlaps, self._tally)

    def nominate(self) -> Articles:
        return self._tally.best(0, NOMINEES, self.request.allowed)

    def measure(self, candidates: Articles) -> Values:
        return np.hstack([self._tally.of(candidates), audience(self.request.crowd, self._overlaps, candidates)])

    def explain(self, article: int, measures: Values) -> Reason | None:
        read = self.request.read[:HISTORY]
        votes = _in_common(self.request.crowd, self._overlaps, read, article)
        return Reason(Cause.READ_TOGETHER, int(read[votes.argmax()])) if votes.any() else None


@compiled
def overlaps(crowd: Crowd, articles: Articles, reader: int) -> Overlaps:
    """Which of these articles, the latest first, everybody but `reader` has read. Lengths are filled in when needed."""
    shared = np.zeros((len(crowd.by_reader.spans), 4), np.float32)
    for back, article in enumerate(articles):
        start, end = between(crowd.by_article, article, crowd.since, crowd.at)
        rarity, recency = np.float32(_rarity(end - start)), np.float32(1 / (back + 1))
        for click in crowd.by_article.pool[max(start, end - MOST_SHARED) : end]:
            if click["reader"] != reader:
                shared[click["reader"], RARE] += rarity
                shared[click["reader"], RECENT] += recency
    return shared


@compiled
def audience(crowd: Crowd, shared: Overlaps, articles: Articles) -> Values:
    """The signal's features after the first."""
    measures = np.zeros((len(articles), 7))
    for row, article in enumerate(articles):
        start, end = between(crowd.by_article, article, crowd.since, crowd.at)
        start = max(start, end - AUDIENCE)
        rare = share = recent = cosine = squared = sharing = appetite = 0.0
        for click in crowd.by_article.pool[start:end]:
            other = click["reader"]
            if not shared[other, INVERSE_LENGTH]:
                first, last = between(crowd.by_reader, other, crowd.since, crowd.at)
                shared[other, INVERSE_LENGTH], shared[other, ROOT_LENGTH] = 1 / (last - first), np.sqrt(last - first)
            overlap, part = shared[other, RARE], shared[other, RARE] * shared[other, INVERSE_LENGTH]
            rare += overlap
            share += part
            recent += shared[other, RECENT] * shared[other, INVERSE_LENGTH]
            cosine += part * overlap
            squared += part * part
            sharing += overlap > 0
            appetite += shared[other, ROOT_LENGTH]
        for column, total in enumerate((rare, share, recent, cosine, squared, sharing, appetite)):
            measures[row, column] = total / (end - start + 2)  # a reader or two prove little
    return measures


@compiled
def _rarity(readers: int) -> float:
    return float((readers + 5) ** -0.5)


@compiled
def _in_common(crowd: Crowd, shared: Overlaps, read: Articles, article: int) -> Values:
    """How far each of the reader's articles ties them to an article's last readers. A rare one counts for more."""
    times_read, witnesses = np.zeros(len(crowd.by_article.spans), np.uint8), 0
    for click in latest_on(crowd, article, SCANNED):
        if shared[click["reader"], RARE] and witnesses < WITNESSES:
            witnesses += 1
            first, last = between(crowd.by_reader, click["reader"], crowd.since, crowd.at)
            for theirs in crowd.by_reader.pool[first:last]:
                times_read[theirs["article"]] += 1
    votes = np.zeros(len(read))
    for place, source in enumerate(read):
        if times_read[source]:
            start, end = between(crowd.by_article, source, crowd.since, crowd.at)
            votes[place] = times_read[source] * _rarity(end - start)
    return votes


@compiled
def _weigh_clicks(crowd: Crowd, shared: Overlaps, tally: Tally) -> None:
    weight = 1.0
    for click in crowd.clicks[-SCANNED:][::-1]:
        rare = shared[click["reader"], RARE]
        if rare:
            first, last = between(crowd.by_reader, click["reader"], crowd.since, crowd.at)
            tally.sums[row_of(tally, click["article"]), 0] += weight * rare * rare / (last - first)
        weight *= FADE
