"""Reading and writing the store's topics. Sizes and lists count a reprinted article once, as its original."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, Select, delete, exists, func, insert, select

from newsstore import bulk
from newsstore.articles import by_numbers
from newsstore.records import Article
from newsstore.schema.articles import articles
from newsstore.schema.reprints import reprints
from newsstore.schema.terms import segmented
from newsstore.schema.topics import article_topics, topic_fit, topics

Terms = Sequence[tuple[str, float]]  # with their weights, the most distinctive first

SHOWCASE_POOL = 30  # a topic's newest articles; among more, those shown are more typical and less new

_placed = article_topics.c
_is_original = ~exists().where(reprints.c.number == _placed.number)


@dataclass(frozen=True, slots=True)
class StoredTopic:
    id: int
    label: str
    size: int
    terms: Terms


@dataclass(frozen=True, slots=True, kw_only=True)
class Fit:
    """How the topics were fitted."""

    version: int
    next_id: int
    expected_similarity: float
    method: dict[str, Any]
    text_settings: str
    candidates: Sequence[tuple[int, float]]  # each k that was tried, and its score


class Placement(NamedTuple):
    number: int
    topic: int | None
    similarity: float | None


class Arrivals(NamedTuple):
    """How many articles the topics were fitted to, how many came later, and the mean cosine of those."""

    fitted: int
    new: int
    similarity: float


def page(db: Connection, limit: int | None = None, offset: int = 0) -> list[StoredTopic]:
    """The topics, the largest first."""
    return _topics(db)[offset:][:limit]


def get(db: Connection, topic: int) -> StoredTopic | None:
    return next(iter(_topics(db, topic)), None)


def members(db: Connection, topic: int, limit: int, offset: int = 0) -> list[Article]:
    """A topic's articles, the newest first."""
    return _in_order(db, db.scalars(_newest(topic).limit(limit).offset(offset)).all())


def showcase(db: Connection, topic: int, limit: int) -> list[Article]:
    """The most typical of a topic's new articles. The very newest may belong to it only for want of a better one."""
    pool = db.execute(_newest(topic).limit(SHOWCASE_POOL)).all()
    return _in_order(db, [row.number for row in sorted(pool, key=lambda row: -(row.similarity or 0))[:limit]])


def with_topic(query: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    """Add the columns `topic`, `topic_label` and `similarity` to a query on the articles table."""
    copies = reprints.alias()
    return (
        query.add_columns(_placed.topic, topics.c.label.label("topic_label"), _placed.similarity)
        .outerjoin(copies, copies.c.number == articles.c.number)
        .outerjoin(article_topics, _placed.number == func.coalesce(copies.c.original, articles.c.number))
        .outerjoin(topics, topics.c.id == _placed.topic)
    )


def placements(db: Connection) -> Iterator[Sequence[Row[Any, Any, Any]]]:
    """The number, topic and similarity of every article, in batches."""
    query = with_topic(select(articles.c.number)).with_only_columns(
        articles.c.number, _placed.topic, _placed.similarity
    )
    yield from db.execute(query.execution_options(yield_per=bulk.BATCH)).partitions()


def waiting(db: Connection) -> list[int]:
    """The numbers of the indexed originals that are new or were edited since they were assigned."""
    assigned = exists().where(_placed.number == segmented.c.number, _placed.content_id == segmented.c.content_id)
    copied = exists().where(reprints.c.number == segmented.c.number)
    return list(db.scalars(select(segmented.c.number).where(~assigned, ~copied).order_by(segmented.c.number)))


def arrivals(db: Connection) -> Arrivals:
    """An article that shares no term with the topics counts with a cosine of 0."""
    fitted, new = func.count().filter(~_placed.is_new), func.count().filter(_placed.is_new)
    similarity = func.coalesce(func.avg(func.coalesce(_placed.similarity, 0)).filter(_placed.is_new), 0)
    return Arrivals(*db.execute(select(fitted, new, similarity).where(_is_original)).one())


def fit(db: Connection) -> Fit | None:
    row = db.execute(select(*(topic_fit.c[field.name] for field in fields(Fit)))).first()
    return None if row is None else Fit(**row._asdict())


def model(db: Connection) -> tuple[bytes, bytes, list[int]]:
    """The vocabulary, the centroids, and the id of each centroid's topic."""
    vocabulary, centroids = db.execute(select(topic_fit.c.vocabulary, topic_fit.c.centroids)).one()
    return vocabulary, centroids, list(db.scalars(select(topics.c.id).order_by(topics.c.id)))


def replace(
    db: Connection, new: Fit, vocabulary: bytes, centroids: bytes, named: Mapping[int, tuple[str, Terms]]
) -> None:
    """Put these labels and terms, by id, in the place of all earlier topics. No article is placed in them yet."""
    for table in (article_topics, topics, topic_fit):
        db.execute(delete(table))
    db.execute(insert(topic_fit).values(vocabulary=vocabulary, centroids=centroids, **asdict(new)))
    db.execute(insert(topics), [{"id": id, "label": label, "terms": terms} for id, (label, terms) in named.items()])


def place(db: Connection, placed: Iterable[Placement], *, is_new: bool) -> None:
    """Record where articles belong. Any that have been removed meanwhile are passed over."""
    for batch in bulk.batches(placed):
        by_number = {each.number: each for each in batch}
        query = select(segmented.c.number, segmented.c.content_id, articles.c.time).join(articles)
        present = db.execute(query.where(segmented.c.number.in_(by_number)))
        rows = [(*by_number[number], content_id, time, is_new) for number, content_id, time in present]
        db.execute(delete(article_topics).where(_placed.number.in_(by_number)))
        bulk.insert(db, article_topics, (*Placement._fields, "content_id", "time", "is_new"), rows)


def _newest(topic: int) -> Select[*tuple[Any, ...]]:
    query = select(_placed.number, _placed.similarity).where(_placed.topic == topic, _is_original)
    return query.order_by(_placed.time.desc(), _placed.number.desc())


def _in_order(db: Connection, numbers: Sequence[int]) -> list[Article]:
    found = by_numbers(db, numbers)
    return [found[number] for number in numbers]


def _topics(db: Connection, only: int | None = None) -> list[StoredTopic]:
    size = select(func.count()).where(_placed.topic == topics.c.id, _is_original).scalar_subquery()
    query = select(topics, size.label("size"))
    rows = db.execute(query if only is None else query.where(topics.c.id == only))
    found = [StoredTopic(row.id, row.label, row.size, tuple(map(tuple, row.terms))) for row in rows]
    return sorted((topic for topic in found if topic.size), key=lambda topic: (-topic.size, topic.id))
