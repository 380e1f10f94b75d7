"""Kriging, or Gaussian process regression, of each reader's ratings over the items."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from recommend.baselines import Baselines
from recommend.checks import check_numbers
from recommend.events import Events
from recommend.head import Matrix, choose_head, discount_heavy_readers, gram_of_readers, weighted_rows
from recommend.preferences import Preferences
from recommend.rating_model import RatingModel
from recommend.rows import Floats, Numbers, places

# The covariance of a reader's residuals for two items, where a rating's own noise has the variance 1. Higher figures
# follow a reader's ratings more closely, chance and all.
SAME_READER = 0.1  # for any two items
SAME_RATERS = 0.5  # times the cosine of who rated them, which tells most where ratings are few
SAME_OPINIONS = (0.1, 0.2, 0.4, 0.8, 1.6, 3.2)  # times the cosine of their residuals; the data chooses one
SHRINKAGE = 5  # the number of raters at which an item's cosines are believed by half
JUDGES, JUDGED = 300, 100  # the readers, and the ratings of each, by which it chooses; more choose a little better


@dataclass(eq=False)
class Kriging(RatingModel):
    """Predicts ratings best: a baseline, plus a regression on the reader's residuals for similar items.

    Unlike a weighted mean of neighbours, it knows that a reader's ratings of three sequels are much the same evidence.
    It compares the most-rated items, as many as can be fitted in `memory_mb`. The others get their baselines.
    """

    memory_mb: float = 1_500

    def __post_init__(self) -> None:
        check_numbers(0, memory_mb=self.memory_mb)

    def _adopt(self, preferences: Preferences) -> None:
        super()._adopt(preferences)
        self._require_ratings()
        ratings = preferences.ratings
        self._baselines: Baselines = Baselines.fit(ratings)
        self._residuals = self._baselines.residuals(ratings)
        tables = ratings.with_values(np.ones_like(ratings.values)), self._residuals
        self._traits = [discount_heavy_readers(table).with_unit_columns(SHRINKAGE) for table in tables]

    def _learn(self, events: Events) -> dict[str, Any]:
        head = choose_head(self._residuals.column_counts().astype(np.float64), self.memory_mb)
        self._place = places(head, self._residuals.width)
        cosines = [gram_of_readers(traits, head) for traits in self._traits]
        judges = np.random.default_rng(0).permutation(self._residuals.height)[:JUDGES]
        errors = sum(self._errors(reader, cosines) for reader in judges.tolist())
        weight = SAME_OPINIONS[np.argmin(errors)]
        return {"head": head, "weight": weight, "covariances": SAME_RATERS * cosines[0] + weight * cosines[1]}

    def _prepare(self, learnt: dict[str, Any]) -> None:
        self._place = places(learnt["head"], self._residuals.width)
        self._weight: float = learnt["weight"]
        self._covariances: Matrix = learnt["covariances"]

    def _estimates(self, reader: int, items: Numbers) -> Floats:
        rated, slopes = self._regress(reader)
        lifts = np.append(weighted_rows(self._covariances, self._place[rated], slopes), 0)  # the tail picks the 0
        estimates: Floats = self._baselines.of(reader, items) + SAME_READER * slopes.sum() + lifts[self._place[items]]
        return estimates

    def _contributions(self, reader: int, chosen: Numbers) -> tuple[Numbers, Floats]:
        rated, slopes = self._regress(reader)
        columns = self._place[chosen, None]
        return rated, slopes * self._covariances[self._place[rated], columns] * (columns >= 0)

    def _regress(self, reader: int) -> tuple[Numbers, Floats]:
        """The reader's items in the head, and the factor of each one's covariances in a prediction."""
        cells = self._cells(reader)
        items = self._residuals.columns[cells]
        shared = self._covariances[np.ix_(self._place[items], self._place[items])]
        slopes = np.linalg.solve(self._among(cells, shared, self._weight), self._residuals.values[cells])
        return items, slopes.astype(np.float64)

    def _errors(self, reader: int, cosines: list[Matrix]) -> Floats:
        """For each of SAME_OPINIONS, the squared error in predicting each of a reader's ratings from the others."""
        cells = np.random.default_rng(reader).permutation(self._cells(reader))[:JUDGED]
        rows = self._place[self._residuals.columns[cells]]
        raters, opinions = (matrix[np.ix_(rows, rows)] for matrix in cosines)
        inverses = np.linalg.inv(
            [self._among(cells, SAME_RATERS * raters + weight * opinions, weight) for weight in SAME_OPINIONS]
        )
        misses = inverses @ self._residuals.values[cells] / inverses.diagonal(axis1=1, axis2=2)
        errors: Floats = np.sum(misses**2, axis=1)
        return errors

    def _cells(self, reader: int) -> Numbers:
        """Where the reader's ratings of the head are in the tables."""
        cells = np.arange(*self._residuals.starts[reader : reader + 2])
        return cells[self._place[self._residuals.columns[cells]] >= 0]

    def _among(self, cells: Numbers, shared: Matrix, weight: float) -> Floats:
        """The covariances of one reader's ratings, less their own part in the cosines, which would make all alike."""
        raters, opinions = (traits.values[cells] for traits in self._traits)
        own = SAME_RATERS * np.outer(raters, raters) + weight * np.outer(opinions, opinions)
        return shared - own + SAME_READER + np.eye(len(cells))
