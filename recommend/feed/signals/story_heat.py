"""How widely an article's story is covered, and whether the reader follows it. Editors stand in for a crowd."""

from functools import lru_cache

import numpy as np

from recommend.feed.catalogue import NO_GROUP
from recommend.feed.reasons import Cause, Reason
from recommend.feed.request import Request
from recommend.feed.signals.base import Feature, Signal
from recommend.feed.tally import Articles, Values
from recommend.rows import Numbers

HISTORY = 50
NOMINEES = 20
WIDE = 2  # other articles on a story, from which a reason may call its coverage wide


class StoryHeat(Signal):
    name = "story-heat"
    features = (Feature("other new articles on the story", 1, 0.6), Feature("the reader follows the story", 1, 0.5))

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self._story_of = request.facts["story"]
        self._stories, self._sizes, self._widest = _count_stories(self._story_of[request.fresh].tobytes())

    @staticmethod
    def applies(request: Request) -> bool:
        return request.catalogue.has_stories

    def nominate(self) -> Articles:
        return self.request.fresh[self._widest]

    def measure(self, candidates: Articles) -> Values:
        stories, measures = self._story_of[candidates], np.zeros((len(candidates), 2))
        if len(self._stories):
            places = self._stories.searchsorted(stories).clip(max=len(self._stories) - 1)
            measures[:, 0] = (self._sizes[places] - 1) * (self._stories[places] == stories)
        followed = self._story_of[self.request.read[:HISTORY]]
        measures[:, 1] = (stories[:, None] == followed).any(axis=1) & (stories != NO_GROUP)
        return measures

    def explain(self, article: int, measures: Values) -> Reason | None:
        others, followed = measures
        if followed:
            read = self.request.read
            return Reason(Cause.FOLLOW_UP, int(read[(self._story_of[read] == self._story_of[article]).argmax()]))
        return Reason(Cause.STORY) if others >= WIDE else None


@lru_cache(maxsize=16)  # the fresh articles change far less often than lists are asked for
def _count_stories(of_fresh: bytes) -> tuple[Numbers, Numbers, Numbers]:
    """From the fresh articles' stories: those in order, their sizes, and the place of each widest one's newest."""
    stories, newest, sizes = np.unique(np.frombuffer(of_fresh, np.int64), return_index=True, return_counts=True)
    real = stories != NO_GROUP
    return stories[real], sizes[real], newest[real][np.lexsort((newest[real], -sizes[real]))[:NOMINEES]]
