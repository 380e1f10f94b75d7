"""Articles, with where they belong."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, select

from newsstore import articles, bulk
from newsstore.records import Article
from newsstore.schema.articles import articles as table
from newsstore.stories import with_story
from newsstore.topics import with_topic

_PLACED = with_topic(with_story(select(table))).where(table.c.number.in_(bindparam("numbers", expanding=True)))


@dataclass(frozen=True, slots=True)
class Placed:
    """Until the store has been regrouped, a new article belongs nowhere."""

    article: Article
    original: Article | None  # if it is a reprint
    topic: int | None
    topic_label: str | None
    story: int | None


def named(db: Connection, names: Iterable[str]) -> dict[str, Placed]:
    """The article that each id or URL names. Names of no article are left out."""
    numbers, found = articles.numbers_of(db, names), {}
    for batch in bulk.batches(numbers.values()):
        for row in db.execute(_PLACED, {"numbers": batch}).all():
            original = row.duplicate_of and articles.get(db, row.duplicate_of)
            found[row.number] = Placed(articles.from_row(row), original, row.topic, row.topic_label, row.story)
    return {name: found[number] for name, number in numbers.items()}
