"""A reader's lasting topic interests times the current trend (Liu, Dolan and Pedersen 2010).

Interest in topic c is p0(c) (sum over t of N_t p_t(c|reader) / p_t(c) + G) / (sum of N_t + G), where p_t is the
public's share in period t and p0 its share now. The sum comes to 1 / p_t(c) for each of the reader's clicks on c, so
reading what everybody was reading says little about taste.
"""

import numpy as np
from numpy.typing import NDArray

from recommend.feed.catalogue import NO_GROUP
from recommend.feed.reasons import Cause, Reason
from recommend.feed.request import Request
from recommend.feed.signals.base import Feature, Signal
from recommend.feed.signals.text import worded_like
from recommend.feed.tally import Articles, Values
from recommend.feed.timelines import Clicks, after
from textproc.compiling import compiled

VIRTUAL_CLICKS = 10  # the paper's G: a reader with fewer clicks than this mostly follows the trend
HISTORY = 50
PERIOD = 200  # clicks by the public
FRESH_SHARE = 50  # new articles that count as a click each, so that there is a trend without a crowd
NOMINEES = 10


class Interests(Signal):
    name = "interests"
    features = (Feature("lasting interest", 0.1, 0.8), Feature("current trend", 0.02))

    @staticmethod
    def applies(request: Request) -> bool:
        return request.catalogue.has_topics and len(request.history) > 0

    def nominate(self) -> Articles:
        fresh = self.request.fresh
        topics = self.request.facts["topic"]
        followed = (topics[self.request.read[:3], None] == topics[fresh]).any(axis=0)
        return fresh.compress(followed & self.request.allowed[fresh])[:NOMINEES]

    def measure(self, candidates: Articles) -> Values:
        request = self.request
        history, fresh = request.history[-HISTORY:], request.fresh[:FRESH_SHARE]
        return _measure(request.crowd.clicks, fresh, history, request.facts["topic"], candidates)

    def explain(self, article: int, measures: Values) -> Reason | None:
        """Topics are broad, so two articles of one may have nothing to do with each other. Only a like one is named."""
        topics, read = self.request.facts["topic"], self.request.read[:HISTORY]
        same = read[topics[read] == topics[article]]
        if topics[article] == NO_GROUP or not len(same):
            return None
        example = worded_like(self.request, article, same)
        return Reason(Cause.INTEREST if example is None else Cause.TOPIC, example)


@compiled
def _measure(public: Clicks, fresh: Articles, history: Clicks, topics: NDArray[np.int64], articles: Articles) -> Values:
    lifts = np.empty(len(history))
    for index, click in enumerate(history):
        end = max(after(public, 0, len(public), click["time"]), PERIOD)
        lifts[index] = 1 / _share(public[end - PERIOD : end], fresh, topics, topics[click["article"]])
    measures = np.empty((len(articles), 2))
    for row, article in enumerate(articles):
        lift = 0.0
        for index, click in enumerate(history):
            if topics[click["article"]] == topics[article] != NO_GROUP:
                lift += lifts[index]
        measures[row, 0] = (lift + VIRTUAL_CLICKS) / (len(history) + VIRTUAL_CLICKS)
        measures[row, 1] = _share(public[-PERIOD:], fresh, topics, topics[article])
    return measures


@compiled
def _share(clicks: Clicks, fresh: Articles, topics: NDArray[np.int64], topic: int) -> float:
    count = 1
    for click in clicks:
        count += topics[click["article"]] == topic
    for article in fresh:
        count += topics[article] == topic
    return count / (len(clicks) + len(fresh) + 1)
