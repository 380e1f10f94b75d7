"""One reader at one moment, as the signals see them."""

import math
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from recommend.feed.clicks import VISIT_GAP
from recommend.feed.memory import Memory, Opinion, Reader
from recommend.feed.tally import Articles, Tally, Values, new_tally
from recommend.feed.timelines import CLICK, Clicks
from recommend.feed.weights import Situation, Weights
from recommend.ids import UNKNOWN, Id


class Request:
    """Holds nothing later than `at`. Lists of clicks are oldest first."""

    def __init__(self, memory: Memory, weights: Weights, reader: Reader, at: float, fresh: Articles) -> None:
        """`fresh` are the articles that may be suggested without a click, newest first."""
        self.memory, self.catalogue, self.facts = memory, memory.catalogue, memory.catalogue.facts
        self.weights, self.reader, self.at, self.fresh = weights, reader.number, at, fresh
        self.crowd = memory.log.crowd(at)
        self.history: Clicks = reader.clicks[: reader.clicks["time"].searchsorted(at, "right")]
        self.known: Articles = self.history["article"].copy()  # read or rated
        self.liked = self.disliked = self.known[:0]
        if reader.opinions:
            self._heed(reader.opinions)
        self.allowed = np.ones(len(self.catalogue), bool)
        self.allowed[self.known] = False
        self.pause: float = at - self.history[-1]["time"] if len(self.history) else math.inf

    @property
    def situation(self) -> Situation:
        if not len(self.history):
            return Situation.NEW
        return Situation.READING if self.pause <= VISIT_GAP else Situation.RETURNING

    @cached_property
    def read(self) -> Articles:
        """The articles of `history`, newest first."""
        return self.history["article"][::-1].copy()

    @cached_property
    def rarity(self) -> Values:
        wording = self.catalogue.wording
        return self.memory.derive("rarity", (wording.edition, self.fresh.tobytes()), lambda: wording.rarity(self.fresh))

    def tally(self, columns: int) -> Tally:
        return new_tally(len(self.catalogue), columns)

    def narrow(self, site: str | None, section: str | None, exclude: Iterable[Id]) -> None:
        """Allow only a site's or a section's articles, and none of `exclude`."""
        if site is not None or section is not None:
            self.allowed &= self.catalogue.within(site, section)
        excluded = self.catalogue.ids.numbers(exclude)
        self.allowed[excluded[excluded != UNKNOWN]] = False

    def _heed(self, held: Iterable[Opinion]) -> None:
        """A liked article counts as read at the time of the liking, and a disliked one as no sign of interest."""
        in_order = sorted(held, key=lambda it: (it.time, self.facts["key"][it.article]))
        last_word = {opinion.article: opinion for opinion in in_order if opinion.time <= self.at}
        opinions = sorted(last_word.values(), key=lambda opinion: opinion.time)
        liked = [opinion for opinion in opinions if opinion.rating > self.weights.neutral_rating]
        disliked = [opinion for opinion in opinions if opinion.rating < self.weights.neutral_rating]
        self.liked = np.array([opinion.article for opinion in reversed(liked)], np.int32)
        self.disliked = np.array([opinion.article for opinion in reversed(disliked)], np.int32)
        rated = np.fromiter(last_word, np.int32)
        likings = np.array([(time, self.reader, article) for time, article, _ in liked], CLICK)
        history = np.concatenate([self.history[~np.isin(self.known, rated)], likings])
        self.history = history[np.argsort(history["time"], kind="stable")]
        self.known = np.concatenate([self.known, rated])
