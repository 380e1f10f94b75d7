"""EASE (Steck, 2019), the default for ratings."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from recommend.checks import check_numbers
from recommend.events import Events
from recommend.head import LEAST_READERS, Matrix, choose_head, discount_heavy_readers, gram_of_readers, weighted_rows
from recommend.model import Recommendation
from recommend.regression import gram_of_runs, regress
from recommend.rows import Floats, Mask, Numbers, SparseRows, places, positive
from recommend.scoring_model import ScoringModel
from recommend.timeline import in_time_order, places_from_end

LIKING_POWER = 0.75  # at 1 a mild liking counts for little, and at 0 as much as a rave
POPULARITY_DISCOUNT = 0.125  # the power of an item's likings; at 0 the ridge leaves the popular too far ahead
# The latest liking counts this much extra, fading over about that many. More follows a change of taste sooner,
# and forgets a lasting one.
RECENCY = 1.0
RECENT_LIKINGS = 10
TAIL_NEIGHBOURS = 100  # of each item; more cost memory and add little
# Where most likings are of rare items, pairings are mostly chance and popularity is the better guess. An item's share
# of the readers is added to its score, weighted by this much times a power of the share of likings that are rare.
# A lower power starts to cost precision on well-filled tables.
PRIOR_WEIGHT = 2.0
PRIOR_POWER = 3


@dataclass(eq=False)
class Ease(ScoringModel):
    """Ranks by how likely a reader is to like an item, which makes far better lists than predicted ratings do.

    A regression covers the head: the most-liked items, as many as can be fitted in `memory_mb`. Pairs with an item of
    the tail are scored by item-based cosine. More `ridge` leans towards the popular, and away from chance pairings.
    """

    ridge: float = 300
    memory_mb: float = 1_500

    fills_with_popular: ClassVar[bool] = True

    def __post_init__(self) -> None:
        check_numbers(1, ridge=self.ridge)
        check_numbers(0, memory_mb=self.memory_mb)

    def _learn(self, events: Events) -> dict[str, Any]:
        popularity, likings = self.preferences.popularity, self.preferences.likings
        timeline = in_time_order(likings, events)
        likings = timeline or likings
        tastes = likings.with_values(likings.values**LIKING_POWER)
        head, evidence = choose_head(popularity, self.memory_mb), discount_heavy_readers(tastes)
        gram = gram_of_readers(evidence, head)
        if timeline:
            gram += gram_of_runs(evidence, head)
            tastes = _favour_recent(tastes)
        weights = regress(gram, self.ridge)
        tail = _link_tail(evidence, head, weights, self.ridge) if len(head) < np.count_nonzero(popularity) else None
        return {"tastes": tastes, "head": head, "weights": weights, "tail": tail}

    def _prepare(self, learnt: dict[str, Any]) -> None:
        self._tastes = SparseRows(*learnt["tastes"])
        self._head: Numbers = learnt["head"]
        self._weights: Matrix = learnt["weights"]
        self._tail = SparseRows(*learnt["tail"]) if learnt["tail"] else None
        self._place = places(self._head, self._tastes.width)
        self._discounts = np.maximum(self.preferences.popularity, 1) ** -POPULARITY_DISCOUNT
        self._prior = _popularity_prior(self.preferences.popularity, self._tastes.height)

    def _suggest(self, reader: int, barred: Mask, n: int) -> list[Recommendation]:
        """An item that owes most of its score to popularity is marked as popular."""
        suggestions = super()._suggest(reader, barred, n)
        items = self.preferences.items.numbers(found.item for found in suggestions)
        return [
            found._replace(reason=self._popular_reason(item)) if self._prior[item] > found.score / 2 else found
            for found, item in zip(suggestions, items.tolist(), strict=True)
        ]

    def _scores(self, reader: int) -> tuple[Numbers, Floats]:
        items, tastes = self._tastes.row(reader)
        scores, rows = np.zeros(self._tastes.width), self._place[items]
        in_head = rows >= 0
        if self._tail:
            from recommend import spreading

            scores = spreading.sums(self._tail, items, tastes)
        scores[self._head] += weighted_rows(self._weights, rows[in_head], tastes[in_head].astype(np.float32))
        return positive(scores * self._discounts + self._prior)

    def _contributions(self, reader: int, chosen: Numbers) -> tuple[Numbers, Floats]:
        items, tastes = self._tastes.row(reader)
        rows, columns = self._place[items], self._place[chosen, None]
        terms = self._weights[rows, columns] * tastes * ((rows >= 0) & (columns >= 0))
        if self._tail:
            from recommend import spreading

            terms += spreading.terms(self._tail, items, tastes, chosen)
        return items, terms


def _popularity_prior(popularity: Floats, readers: int) -> Floats:
    """What each item scores for any reader. A rare item gets nothing, so a tiny log stays personal."""
    is_rare = popularity < LEAST_READERS
    rare_share = popularity[is_rare].sum() / max(popularity.sum(), 1)
    return np.where(is_rare, 0, PRIOR_WEIGHT * rare_share**PRIOR_POWER * popularity / readers)


def _favour_recent(timeline: SparseRows) -> SparseRows:
    return timeline.with_values(timeline.values * (1 + RECENCY * np.exp(-places_from_end(timeline) / RECENT_LIKINGS)))


def _link_tail(evidence: SparseRows, head: Numbers, weights: Matrix, ridge: float) -> SparseRows:
    """Cosines for the pairs that the regression leaves out, brought to its scale on the pairs that both have."""
    from recommend.neighbours import find_neighbours  # only here, so that small jobs never import Numba
    from recommend.similarities import Measure

    cosines = find_neighbours(evidence, Measure.COSINE, TAIL_NEIGHBOURS, ridge=ridge)
    place = places(head, evidence.width)
    rows, columns = place[cosines.rows()], place[cosines.columns]
    in_head = (rows >= 0) & (columns >= 0)
    learnt = float(weights[rows[in_head], columns[in_head]].sum(dtype=np.float64))
    scale = learnt / cosines.values[in_head].sum() if learnt > 0 else 1.0
    return cosines.with_values(scale * cosines.values).where(~in_head)
