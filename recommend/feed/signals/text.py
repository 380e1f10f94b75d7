"""Likeness in wording to what the reader has read. It needs no click on the article."""

import numpy as np

from recommend.feed.reasons import Cause, Reason
from recommend.feed.request import Request
from recommend.feed.signals.base import Feature, Signal
from recommend.feed.tally import Articles, Values, highest

HISTORY = 50
STRENGTHS = np.arange(1.0, HISTORY + 1) ** -0.5  # from the last article back; a steeper fall forgets lasting interests
NOMINEES = 15
SIMILAR = 0.08  # a lower cosine is a stray word in common


class Text(Signal):
    name = "text"
    features = (Feature("like the history", 0.04, 0.8), Feature("like the last article", 0.08, 0.3))

    @staticmethod
    def applies(request: Request) -> bool:
        return bool(request.catalogue.wording) and len(request.history) > 0

    def nominate(self) -> Articles:
        fresh = self.request.fresh
        return highest(fresh, self.similarity(fresh), NOMINEES, self.request.allowed)

    def measure(self, candidates: Articles) -> Values:
        return np.column_stack([self.similarity(candidates), self.similarity(candidates, depth=1)])

    def explain(self, article: int, measures: Values) -> Reason | None:
        source = worded_like(self.request, article, self.request.read[:HISTORY])
        return None if source is None else Reason(Cause.TEXT, source)

    def similarity(self, articles: Articles, depth: int = HISTORY) -> Values:
        request = self.request
        return request.catalogue.wording.similarity(request.read[:depth], STRENGTHS, articles, request.rarity)


def worded_like(request: Request, article: int, others: Articles) -> int | None:
    """The one of `others` that is most like an article, if a reader who saw both would agree that they are alike."""
    if not request.catalogue.wording:
        return None
    closest, cosine = request.catalogue.wording.closest(article, others, request.rarity)
    return closest if cosine >= SIMILAR else None
