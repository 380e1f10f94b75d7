"""Adding, updating and removing articles, so that one id or one URL is one article."""

from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, select

from newsstore import bulk, reprints, revisions, terms
from newsstore.errors import ConflictError
from newsstore.identity import content_id, url_id
from newsstore.records import Article, best_time
from newsstore.schema.articles import aliases, articles, removed
from newsstore.selection import unix_seconds, wall_seconds


@dataclass(slots=True)
class Saved:
    """How many articles were new, replaced a stored version, or were there already."""

    added: int = 0
    updated: int = 0
    known: int = 0
    differing: int = field(default=0, compare=False)  # of the known: at a stored URL, with other content
    amended: int = field(default=0, compare=False)  # of the known: with the same content, and other fields replaced

    def __add__(self, other: "Saved") -> "Saved":
        return Saved(*map(sum, zip(astuple(self), astuple(other), strict=True)))


class _Row(NamedTuple):
    id: str
    url_id: str | None
    content_id: str
    time: float
    wall_time: float
    first_seen: float
    published: str | None
    site: str | None
    section: str | None
    source: str | None
    language: str | None
    url: str | None
    image: str | None
    authors: str | None
    title: str
    text: str


class _Stored(NamedTuple):
    number: int
    id: str
    url_id: str | None
    content_id: str
    first_seen: float


OnConflict = Callable[[Article, ConflictError], None]


def _refuse(_: Article, conflict: ConflictError) -> None:
    raise conflict


def save(db: Connection, new: Iterable[Article], *, update: bool = False, on_conflict: OnConflict = _refuse) -> Saved:
    """Store articles. A known URL under a new id is the same article, and from then on either id finds it.

    A known id with other content replaces the stored article with `update`. Without, it is a `ConflictError`,
    which is raised, or handed to `on_conflict` while the stored article stays.
    `new` is read on while a batch is written, so it must not use `db`.
    """
    saved, revised = Saved(), list[int]()
    now = datetime.now(UTC).replace(microsecond=0)
    with bulk.Loader(db, articles, _Row._fields) as loader:
        for batch in bulk.batches(new):
            rows = [_to_row(article, article.first_seen or now) for article in batch]
            loader.wait()
            known = _Known(db, rows)
            fresh, repeats = _part(rows, known.names())
            loader.add(fresh)
            saved.added += len(fresh)
            if fresh and repeats:
                loader.wait()
                known = _Known(db, [rows[position] for position in repeats])
            for position in repeats:
                try:
                    revised += _merge(db, batch[position], rows[position], known, update, saved)
                except ConflictError as conflict:
                    on_conflict(batch[position], conflict)
    revisions.note(db, revised)
    return saved


def remove(db: Connection, condition: ColumnElement[bool]) -> int:
    """Delete articles with all that derives from them, and remember their names so that no crawl brings them back."""
    for rows in bulk.batches(db.execute(select(*articles.c["number", "id", "url_id"]).where(condition)).all()):
        bulk.insert_new(db, removed, [{"id": id} for _, *names in rows for id in names if id])
        revisions.note(db, [row.number for row in rows])
    return db.execute(delete(articles).where(condition)).rowcount


def withdraw(db: Connection, number: int) -> None:
    remove(db, articles.c.number == number)


class _Known:
    """The stored articles that some rows name, by id and by URL id."""

    def __init__(self, db: Connection, rows: list[_Row]) -> None:
        self.by_id: dict[str, _Stored] = {}
        self.by_url: dict[str, _Stored] = {}
        self.look_up(db, rows)

    def look_up(self, db: Connection, rows: list[_Row]) -> None:
        ids, url_ids = [row.id for row in rows], [row.url_id or row.id for row in rows]
        columns = [articles.c[name] for name in _Stored._fields]
        is_named = bulk.among(db, articles.c.id, ids) | bulk.among(db, articles.c.url_id, url_ids)
        aliased = select(aliases.c.id, *columns).join(articles).where(bulk.among(db, aliases.c.id, ids))
        self.by_id |= {alias: _Stored(*rest) for alias, *rest in db.execute(aliased)}
        for stored in map(_Stored._make, db.execute(select(*columns).where(is_named)).all()):
            self.by_id[stored.id] = stored
            if stored.url_id:
                self.by_url[stored.url_id] = stored

    def names(self) -> set[str]:
        return {*self.by_id, *self.by_url}

    def find(self, row: _Row) -> _Stored | None:
        named = self.by_id.get(row.id) or self.by_url.get(row.url_id or row.id)
        return self.by_id[named.id] if named and named.id in self.by_id else named  # an alias may hold an older state


def _part(rows: list[_Row], taken: set[str]) -> tuple[list[_Row], list[int]]:
    """The rows that are plainly new, and the positions of those that share a name with a stored or earlier one."""
    fresh, repeats = [], []
    for position, row in enumerate(rows):
        names = (row.id, row.url_id or row.id)
        if taken.isdisjoint(names):
            fresh.append(row)
        else:
            repeats.append(position)
        taken.update(names)
    return fresh, repeats


def _merge(db: Connection, article: Article, row: _Row, known: _Known, update: bool, saved: Saved) -> list[int]:
    """Settle a row whose name is taken, and give the number of any stored article that this changed."""
    stored = known.find(row)
    if stored is None:  # The earlier row whose name it shares was refused, or has moved to another URL.
        bulk.insert(db, articles, _Row._fields, [row])
        known.look_up(db, [row])
        saved.added += 1
        return []
    differs = row.content_id != stored.content_id
    is_changed = update and _update(db, stored, article, known)
    saved.amended += is_changed and not differs
    if differs and not update and row.id in known.by_id and not _is_alias_at_its_url(row, stored):
        raise ConflictError(
            f"the id {row.id!r} is already taken by an article with other content. "
            "Import its file with --id-prefix to keep both, or with --update to replace the first"
        )
    if row.id not in known.by_id and row.id != stored.url_id:
        bulk.insert_new(db, aliases, [{"id": row.id, "number": stored.number}])
        known.by_id[row.id] = stored
    if update and differs:
        saved.updated += 1
    else:
        saved.known += 1
        saved.differing += differs
    return [stored.number] if is_changed else []


def _is_alias_at_its_url(row: _Row, stored: _Stored) -> bool:
    """Such a row was let pass when it brought its id, so importing it again must not be refused."""
    return row.id != stored.id and row.url_id is not None and row.url_id == stored.url_id


def _update(db: Connection, stored: _Stored, article: Article, known: _Known) -> bool:
    """Put an article in the place of the stored one, and say whether that changed any field."""
    row = _to_row(article, datetime.fromtimestamp(stored.first_seen, UTC))._replace(id=stored.id)
    holder = known.by_url.get(row.url_id or "")
    if holder and holder.number != stored.number:
        raise ConflictError(
            f"the id {article.id!r} can't move to {article.url}, which is the article {holder.id!r}. "
            "Correct its id or its URL"
        )
    is_this = articles.c.number == stored.number
    old = _Row._make(db.execute(select(*articles.c[_Row._fields]).where(is_this)).one())
    if old == row:
        return False
    if (old.time, old.site, old.source) != (row.time, row.site, row.source):  # Marks and stories rest on these.
        reprints.reopen(db, [stored.number])
    if old.content_id != row.content_id:
        terms.outdate(db, [stored.number])
    db.execute(articles.update().where(is_this), row._asdict())
    known.by_url.pop(stored.url_id or "", None)
    known.by_id[stored.id] = stored = stored._replace(url_id=row.url_id, content_id=row.content_id)
    if row.url_id:
        known.by_url[row.url_id] = stored
    return True


def _to_row(article: Article, first_seen: datetime) -> _Row:
    time = best_time(article.published, first_seen) or first_seen
    return _Row(
        article.id,
        url_id(article.url) if article.url else None,
        content_id(article.title, article.text),
        unix_seconds(time),
        wall_seconds(time),
        unix_seconds(first_seen),
        article.published.isoformat() if article.published else None,
        article.site,
        article.section,
        article.source,
        article.language,
        article.url,
        article.image,
        "\n".join(article.authors) or None,
        article.title,
        article.text,
    )
