"""The crawl frontier: every address that a site has shown, and what came of fetching it."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Select, and_, bindparam, func, or_, select, union_all

from newsstore import bulk, reprints, revisions
from newsstore.schema.articles import articles, removed
from newsstore.schema.frontier import frontier

# A "list" is the first page of a section and "more" a later one. A "feed" may be a sitemap, and a "probe" is a
# guess at a feed's address. An address that is not worth another visit ends as "other".
Role = Literal["article", "list", "more", "feed", "probe", "other"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """One address of one site. Times are Unix seconds, and 0 means never."""

    site: str
    id: str  # the URL's id, which all its variants share
    url: str
    role: Role  # a guess until it is fetched
    depth: int = 0  # links from the start page
    cost: int = 0  # the cheapest is fetched first
    found: float  # the start of the run that found it
    published: float | None = None
    vouched: bool = False  # named by the start page or its feed, so that it may lie on another domain
    horizon: float = 0  # on a list, the start of the run that last read its section: what was found later is news
    pending: bool = True
    failures: int = 0  # runs in a row in which it could not be fetched
    tried: float = 0
    fruitful: float = 0  # when it last showed an article that was news
    etag: str | None = None
    modified: str | None = None


_FIELDS = [field.name for field in fields(Entry)]
_c = frontier.c
_TIME = func.coalesce(_c.published, _c.found)

# These two run for nearly every page, so they are built once.
_IDS: Any = bindparam("ids", expanding=True)
_KNOWN = select(frontier).where(_c.site == bindparam("site"), _c.id.in_(_IDS))
_SETTLED = union_all(
    select(articles.c.url_id).where(articles.c.url_id.in_(_IDS)), select(removed.c.id).where(removed.c.id.in_(_IDS))
)


def save(db: Connection, entries: Iterable[Entry]) -> None:
    bulk.upsert(db, frontier, [{name: getattr(entry, name) for name in _FIELDS} for entry in entries])


def known(db: Connection, site: str, ids: Iterable[str]) -> dict[str, Entry]:
    rows = (row for batch in bulk.batches(ids) for row in db.execute(_KNOWN, {"site": site, "ids": batch}))
    return {row.id: Entry(**row._mapping) for row in rows}


def settled_among(db: Connection, ids: Iterable[str]) -> set[str]:
    """Those of the URL ids that need no fetching, since their articles are stored or were removed."""
    return {id for batch in bulk.batches(ids) for id in db.scalars(_SETTLED, {"ids": batch})}


def latest_contents(db: Connection, site: str, limit: int) -> list[tuple[str, str, str | None]]:
    """The URL, content id and time of the articles that a site's frontier has led to last."""
    fetched = select(_c.id).where(_c.site == site, ~_c.pending, _c.role == "article")
    is_latest = articles.c.url_id.in_(fetched.order_by(_c.found.desc()).limit(limit))
    query = select(articles.c.url, articles.c.content_id, articles.c.published).where(is_latest)
    return [(url, content, published) for url, content, published in db.execute(query)]


def fruitful_lists(db: Connection, site: str, dated_after: float, limit: int) -> list[Entry]:
    """The lists and feeds most likely to have news: those never read, then those that had some lately."""
    order = (_c.tried > 0, _c.fruitful.desc(), _c.depth)
    return _entries(db, _lists(site, dated_after).order_by(*order).limit(limit))


def neglected_lists(db: Connection, site: str, dated_after: float, tried_before: float, limit: int) -> list[Entry]:
    """The lists and feeds that have waited longest for a visit."""
    return _entries(db, _lists(site, dated_after).where(_c.tried < tried_before).order_by(_c.tried).limit(limit))


def recent_articles(db: Connection, site: str, published_after: float, tried_before: float, limit: int) -> list[Entry]:
    """Stored articles that are young enough to be edited, the longest unchecked first."""
    young = and_(_c.role == "article", ~_c.pending, published_after <= _TIME, _c.tried < tried_before)
    query = select(frontier).where(_c.site == site, young, _c.id.not_in(select(removed.c.id)))
    return _entries(db, query.order_by(_c.tried).limit(limit))


def backlog(db: Connection, site: str, since: float | None, tried_before: float, limit: int) -> list[Entry]:
    """What is still to fetch, the most promising first."""
    query = select(frontier).where(_c.site == site, _c.pending, _c.tried < tried_before)
    if since is not None:
        query = query.where(_undated_or_after(since))
    return _entries(db, query.order_by(_c.failures, _c.cost, _TIME.desc()).limit(limit))


def forget_verdicts(db: Connection, site: str, articles_after: float) -> None:
    """Have a site's lists, its rejected pages and its latest articles fetched afresh, as new rules may read them."""
    doubtful = or_(_c.role != "article", _c.tried >= articles_after)
    fresh = {"pending": True, "failures": 0, "horizon": 0, "fruitful": 0, "etag": None, "modified": None}
    db.execute(frontier.update().where(_c.site == site, doubtful, _c.id.not_in(select(removed.c.id))).values(fresh))


def rename_articles(db: Connection, site: str, old: str, new: str) -> None:
    """Give a site's new name to the articles that it led to under its old one."""
    is_own = and_(articles.c.site == old, articles.c.url_id.in_(select(_c.id).where(_c.site == site)))
    numbers = db.scalars(select(articles.c.number).where(is_own)).all()
    reprints.reopen(db, numbers)
    revisions.note(db, numbers)
    db.execute(articles.update().where(is_own).values(site=new))


def _lists(site: str, dated_after: float) -> Select[Any]:
    read_or_near = or_(~_c.pending, _c.depth <= 1)
    current = _undated_or_after(dated_after)  # the archive of a past day no longer changes
    return select(frontier).where(_c.site == site, _c.role.in_(["list", "feed"]), read_or_near, current)


def _undated_or_after(time: float) -> ColumnElement[bool]:
    return or_(_c.published.is_(None), _c.published >= time)


def _entries(db: Connection, query: Select[Any]) -> list[Entry]:
    return [Entry(**row._mapping) for row in db.execute(query)]
