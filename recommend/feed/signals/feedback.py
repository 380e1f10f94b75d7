"""Likeness to what the reader has liked, rated or dismissed."""

import numpy as np

from recommend.feed.catalogue import NO_GROUP
from recommend.feed.reasons import Cause, Reason
from recommend.feed.request import Request
from recommend.feed.signals.base import NOTHING, Feature, Signal
from recommend.feed.signals.similar_readers import ANY_IN_COMMON, audience, overlaps
from recommend.feed.signals.text import worded_like
from recommend.feed.tally import Articles, Values, highest

OPINIONS = 20  # the last of either kind
STRENGTHS = np.geomspace(1, 0.15, OPINIONS)
NOMINEES = 10
SAME_GROUP = {"story": 0.5, "topic": 0.1}  # what sharing one is worth, as a cosine between texts
SAME_AUDIENCE = 0.15  # and what it is worth that all of an article's readers have read one of those rated
ALIKE = 0.08  # below this, a liking is not given as the reason


class Feedback(Signal):
    """Few logs hold enough opinions to prove its worth, but a reader who gives one expects to see it count."""

    name = "feedback"
    required = True
    features = (Feature("like what was liked", 0.1, 1.5), Feature("like what was disliked", 0.1, -2.5))

    @staticmethod
    def applies(request: Request) -> bool:
        return len(request.liked) + len(request.disliked) > 0

    def nominate(self) -> Articles:
        request = self.request
        if not len(request.liked):
            return NOTHING
        return highest(request.fresh, self._in_content(request.liked, request.fresh), NOMINEES, request.allowed)

    def measure(self, candidates: Articles) -> Values:
        measures = np.zeros((len(candidates), 2))
        for column, rated in enumerate((self.request.liked, self.request.disliked)):
            if len(rated):
                measures[:, column] = self._in_content(rated, candidates) + self._in_audience(rated, candidates)
        return measures

    def explain(self, article: int, measures: Values) -> Reason | None:
        """Where there are titles to compare, a shared topic or audience is too little to name a liked article."""
        if measures[0] < ALIKE:
            return None
        alone, liked = np.array([article], np.int32), self.request.liked[:OPINIONS]
        if self.request.catalogue.wording:
            source = worded_like(self.request, article, liked)
            return None if source is None else Reason(Cause.LIKED, source)
        likeness = self._in_content(alone, liked) + self._in_audience(alone, liked)
        return Reason(Cause.LIKED, int(liked[likeness.argmax()]))

    def _in_content(self, rated: Articles, articles: Articles) -> Values:
        request, rated = self.request, rated[:OPINIONS]
        likeness = np.zeros(len(articles))
        if request.catalogue.wording:
            likeness += request.catalogue.wording.similarity(rated, STRENGTHS, articles, request.rarity)
        for group, worth in SAME_GROUP.items():
            keys = request.facts[group]
            likeness += worth * (
                (keys[articles, None] == keys[rated]) @ (STRENGTHS[: len(rated)] * (keys[rated] != NO_GROUP))
            ).clip(max=2)
        return likeness

    def _in_audience(self, rated: Articles, articles: Articles) -> Values:
        crowd = self.request.crowd
        shared = overlaps(crowd, rated[:OPINIONS], self.request.reader)
        return SAME_AUDIENCE * audience(crowd, shared, articles)[:, ANY_IN_COMMON]
