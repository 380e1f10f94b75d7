"""What a run of topic clustering gives back: all that a table, a report or a dump shows."""

from dataclasses import dataclass

import polars as pl

from clustering.records import Candidate, Method, WeightedTerm
from textproc.settings import TextSettings


@dataclass(frozen=True, slots=True)
class TopicName:
    """A topic's label, and the distinctive terms that it is made from."""

    label: str
    terms: tuple[WeightedTerm, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Topic:
    """One topic. Its `size` counts a reprinted article once; the further copies are its `reprints`."""

    id: int
    label: str
    size: int
    reprints: int
    terms: tuple[WeightedTerm, ...]  # the most distinctive first
    centroid: tuple[WeightedTerm, ...]  # the centroid's heaviest terms, as Mahout's clusterdump lists them
    coherence: float  # the mean cosine of its articles to the centroid
    nearest: int | None  # the id of the most similar topic; None when there is no other
    nearest_similarity: float | None
    typical: tuple[str, ...]  # ids of the articles nearest to the centroid, the nearest first, no title twice


@dataclass(frozen=True, slots=True, kw_only=True)
class TopicRun:
    """Topics, largest first, and where each article fell.

    `articles` has a row for every input article, in input order: `id`, `cluster` (a topic's id), `similarity`,
    `label`, `title`, `url`, `site`, `published` (ISO 8601 text), `time` (a datetime, for ordering and charts) and
    `duplicate_of`. An article with no usable text has null `cluster`, `similarity` and `label`.

    `points` is the map, made only when a report is asked for: a sample of the rows of `articles`, with `x` and `y`
    between 0 and 1 added.
    """

    topics: tuple[Topic, ...]
    articles: pl.DataFrame
    method: Method
    text: TextSettings
    points: pl.DataFrame | None = None
    candidates: tuple[Candidate, ...] = ()  # the scores behind a chosen k, by rising k; empty when k was given
    saved: bool = False  # whether these are the topics that the store keeps

    @property
    def unassigned(self) -> pl.DataFrame:
        """The articles with no usable text."""
        return self.articles.filter(pl.col("cluster").is_null())
