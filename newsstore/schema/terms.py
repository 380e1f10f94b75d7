"""Articles cut into words, the full-text index over them, and how common each term is."""

from sqlalchemy import DDL, BigInteger, Column, ForeignKey, Index, Integer, Table, Text, event

from newsstore.schema import RowNumber, metadata
from newsstore.schema.articles import articles

segmented = Table(
    "segmented",
    metadata,
    Column("number", RowNumber, ForeignKey(articles.c.number, ondelete="CASCADE"), primary_key=True),
    Column("content_id", Text, nullable=False),
    Column("segmenter", Text, nullable=False, index=True),  # empty once the article has been edited
    Column("characters", Integer, nullable=False),  # of the article, for ranking on PostgreSQL
    Column("title", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("parts", Text, nullable=False),  # further search terms: pieces of long words, and English stems
    Index(None, "number", "content_id", "segmenter", "characters"),  # lists the rows without reading any text
)

# Every version of an article that was ever segmented counts, so weights stay steady when old articles are pruned.
term_frequencies = Table(
    "term_frequencies",
    metadata,
    Column("term", Text, primary_key=True),  # the empty term is in every article
    Column("df", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

# The full-text index is the one part that each database spells in its own way. Both keep it in step by themselves.
_SEARCH_INDEX = {
    "sqlite": (
        """CREATE VIRTUAL TABLE search USING fts5(
            title, body, parts, content=segmented, content_rowid=number, tokenize='unicode61 remove_diacritics 2'
        )""",
        """CREATE TRIGGER search_insert AFTER INSERT ON segmented BEGIN
            INSERT INTO search (rowid, title, body, parts) VALUES (new.number, new.title, new.body, new.parts);
        END""",
        """CREATE TRIGGER search_delete AFTER DELETE ON segmented BEGIN
            INSERT INTO search (search, rowid, title, body, parts)
            VALUES ('delete', old.number, old.title, old.body, old.parts);
        END""",
    ),
    "postgresql": (
        # A tsvector holds a megabyte at most, so only the start of a book-length text is searched.
        """ALTER TABLE segmented ADD COLUMN search tsvector GENERATED ALWAYS AS (
            setweight(to_tsvector('simple', regexp_replace(left(title, 1000), '[[:punct:]]', ' ', 'g')), 'A') ||
            to_tsvector('simple', regexp_replace(left(body, 100000), '[[:punct:]]', ' ', 'g')) ||
            to_tsvector('simple', left(parts, 50000))
        ) STORED""",
        "CREATE INDEX ix_segmented_search ON segmented USING gin (search)",
    ),
}
for _dialect, _statements in _SEARCH_INDEX.items():
    for _statement in _statements:
        event.listen(segmented, "after_create", DDL(_statement).execute_if(dialect=_dialect))  # type: ignore[no-untyped-call]
