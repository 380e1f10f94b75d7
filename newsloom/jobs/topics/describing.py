"""From fitted topics and placed articles to what a reader is shown.

The frames here are a corpus's articles with `cluster`, `similarity` and `counted` added.
"""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from clustering import labels
from clustering.matrices import Indices, Vectors
from newsloom.jobs.topics.model import TopicModel
from newsloom.jobs.topics.request import MOST_TERMS, TopicRequest
from newsloom.jobs.topics.results import Topic, TopicName, TopicRun
from textproc.normalizing import normalize

TYPICAL = 5  # articles for each topic
TITLES_FOR_LABELS = 1_000  # at most, from each topic
MAP_POINTS = 3_000  # more would blot each other out, and slow the report on a phone
SHOWN = ("id", "cluster", "similarity", "label", "title", "url", "site", "published", "time", "duplicate_of")

FetchRows = Callable[[Indices], Vectors]  # gives the vectors of some of a frame's rows, which are in rising order


def name_topics(model: TopicModel, articles: pl.DataFrame) -> dict[int, TopicName]:
    """Give each topic its distinctive terms and a label made of them."""
    spread = pl.int_range(pl.len()) % (pl.len() // TITLES_FOR_LABELS + 1) == 0
    groups = _members(articles).group_by("cluster").agg(pl.len(), pl.col("title").filter(spread))
    groups = pl.DataFrame({"cluster": model.ids}).join(groups, "cluster", maintain_order="left")
    ranked = labels.distinctive_terms(model.centroids, groups["len"].to_numpy(), model.vocabulary.words)
    names = {}
    for topic, titles, single in zip(groups["cluster"], groups["title"], ranked, strict=True):
        written = normalize("\n".join(titles.drop_nulls()))
        folded = written.lower()
        terms = labels.with_phrases(labels.with_whole_names(labels.as_in_titles(single, folded), folded), folded)
        names[topic] = TopicName(labels.with_capitals(labels.label_of(terms), written), tuple(terms[:MOST_TERMS]))
    return names


def describe(
    model: TopicModel, names: dict[int, TopicName], articles: pl.DataFrame, fetch: FetchRows, request: TopicRequest
) -> TopicRun:
    shown = articles.with_columns(
        label=pl.col("cluster").replace_strict({id: name.label for id, name in names.items()}, return_dtype=pl.String),
        time=(pl.col("time") * 1e6).cast(pl.Int64).cast(pl.Datetime("us", "UTC")),
    )
    return TopicRun(
        topics=_topics(model, names, articles, request.terms),
        articles=shown.select(SHOWN),
        points=_map(shown, fetch, request.method.seed) if request.with_map else None,
        method=request.method,
        text=model.vocabulary.settings,
    )


def _members(articles: pl.DataFrame) -> pl.DataFrame:
    """Each assigned article once, the most typical first."""
    members = articles.select("id", "title", "cluster", "similarity", "counted").drop_nulls("cluster")
    return members.filter("counted").sort("similarity", descending=True, maintain_order=True)


def _topics(model: TopicModel, names: dict[int, TopicName], articles: pl.DataFrame, terms: int) -> tuple[Topic, ...]:
    fresh = pl.col("title").is_first_distinct() | (pl.col("title").fill_null("") == "")
    facts = (
        _members(articles)
        .group_by("cluster")
        .agg(size=pl.len(), coherence=pl.col("similarity").mean(), typical=pl.col("id").filter(fresh).head(TYPICAL))
        .sort("size", "cluster", descending=[True, False])
    )
    copies = dict(articles.group_by("cluster").agg(pl.col("counted").not_().sum()).iter_rows())
    ids = facts["cluster"].to_list()
    rows = [model.ids.tolist().index(topic) for topic in ids]
    cosines = (model.centroids @ model.centroids.T)[np.ix_(rows, rows)]
    return tuple(
        Topic(
            id=topic,
            label=names[topic].label,
            size=size,
            reprints=copies[topic],
            terms=names[topic].terms[:terms],
            centroid=labels.heaviest_terms(model.centroids[row], model.vocabulary.words, terms),
            coherence=round(coherence, 4),
            typical=tuple(typical),
            nearest=nearest,
            nearest_similarity=similarity,
        )
        for (topic, size, coherence, typical), row, (nearest, similarity) in zip(
            facts.iter_rows(), rows, _nearest_topics(cosines, ids), strict=True
        )
    )


def _nearest_topics(cosines: np.ndarray, ids: Sequence[int]) -> list[tuple[int | None, float | None]]:
    if len(ids) < 2:
        return [(None, None)] * len(ids)
    np.fill_diagonal(cosines, -np.inf)
    return [(ids[row.argmax()], round(float(row.max()), 4)) for row in cosines]


def _map(articles: pl.DataFrame, fetch: FetchRows, seed: int) -> pl.DataFrame | None:
    from clustering.layout import lay_out

    rng = np.random.default_rng(seed)
    members = (articles["counted"] & articles["cluster"].is_not_null()).arg_true().to_numpy()
    if not len(members):
        return None
    rows = np.sort(rng.permutation(members)[:MAP_POINTS]).astype(np.int64)
    points = articles[rows].select(SHOWN)
    x, y = lay_out(fetch(rows), points["cluster"].to_numpy(), rng).astype(np.float64).T
    return points.with_columns(x=x, y=y)
