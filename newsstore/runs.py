"""The record of each crawl of each site."""

from dataclasses import asdict, dataclass, field, replace
from typing import Literal

from sqlalchemy import Connection, delete, func, select

from newsstore import bulk
from newsstore.schema.frontier import runs
from newsstore.troubles import Problem

KEPT_RUNS = 500  # for each site: three weeks of hourly runs, enough to know its usual pace

# A run is "unfinished" while it goes on, and stays so if it is interrupted.
Outcome = Literal["complete", "cut short", "failed", "unfinished"]


@dataclass(slots=True, kw_only=True)
class Run:
    """One crawl of one site, counted as it goes. Times are Unix seconds."""

    site: str  # the id of its start URL
    started: float
    url: str
    name: str
    rules: str = ""  # a digest of the site's patterns, selectors and zone
    outcome: Outcome = "unfinished"
    problem: Problem | None = None  # why it failed or was cut short
    answered: bool = False
    pages: int = 0
    new: int = 0
    updated: int = 0
    too_old: int = 0
    headlines: int | None = None  # links to articles on the start page, unless it was unchanged
    hits: int = 0  # new addresses that held an article
    misses: int = 0  # new addresses that looked like articles and held none
    shells: int = 0  # pages that are empty without JavaScript
    failures: dict[str, int] = field(default_factory=dict)  # by cause

    def count_failure(self, problem: Problem) -> None:
        self.failures[problem.cause] = self.failures.get(problem.cause, 0) + 1


def save(db: Connection, run: Run) -> None:
    bulk.upsert(db, runs, [asdict(run)])


def history(db: Connection, site: str, limit: int = KEPT_RUNS) -> list[Run]:
    """A site's runs, the latest first."""
    query = select(runs).where(runs.c.site == site).order_by(runs.c.started.desc()).limit(limit)
    return [replace(Run(**row._mapping), problem=row.problem and Problem(**row.problem)) for row in db.execute(query)]


def last_ended(db: Connection) -> dict[str, float]:
    """For each site, the start of its latest run that was not interrupted."""
    query = select(runs.c.site, func.max(runs.c.started)).where(runs.c.outcome != "unfinished").group_by(runs.c.site)
    return dict(db.execute(query).all())


def sites(db: Connection) -> list[str]:
    return list(db.scalars(select(runs.c.site).distinct()))


def trim(db: Connection, site: str) -> None:
    """Forget all but a site's latest runs."""
    kept = select(runs.c.started).where(runs.c.site == site).order_by(runs.c.started.desc()).limit(KEPT_RUNS)
    db.execute(delete(runs).where(runs.c.site == site, runs.c.started.not_in(kept)))
