"""The job behind `newsloom stories` on a store, whose stories are kept from run to run."""

import time
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import polars as pl
from sqlalchemy import Connection

from newsloom.jobs.progress import SILENT, Progress
from newsloom.jobs.stories.briefing import LastBrief
from newsloom.jobs.stories.periods import Period
from newsloom.jobs.stories.results import FailedSite, Granularity
from newsloom.jobs.stories.runs import StoryRun, find_stories
from newsloom.jobs.stories.stored import StoredStories, member_frame
from newsloom.jobs.stories.updating import update_stories
from newsloom.jobs.text_settings import keep_text_settings, kept_text_settings
from newsstore import Store, articles, health, placements, settings, stories
from newsstore.records import Article
from newsstore.selection import EVERYTHING, Selection

_LAST_BRIEF = "last {} brief"


def stories_in_store(
    store: Store,
    selection: Selection = EVERYTHING,
    granularity: Granularity = "event",
    *,
    text: Mapping[str, Any] | None = None,
    save: bool = False,
    progress: Progress = SILENT,
) -> StoryRun:
    """Bring the store's stories up to date, and give those of the selected articles.

    `text` names text settings that differ from the store's. Such a run is an experiment that changes nothing,
    unless `save` makes them the store's settings and has every article placed again.
    """
    if text and not save:
        run = find_stories(store, selection, granularity, text=text, with_history=True, progress=progress)
        with store.reading() as db:
            return replace(run, failed_sites=_failed_sites(db, selection))
    if text:
        _keep_settings(store, text)
    update_stories(store, progress)
    with store.reading() as db:
        selected = pl.concat([member_frame([]), *map(member_frame, stories.listing(db, granularity, selection))])
        newest, last_brief = articles.newest(db), settings.get(db, _LAST_BRIEF.format(granularity))
        return StoryRun(
            period=Period(StoredStories(store, granularity), selection, selected.rechunk()),
            newest=(newest.published or newest.first_seen) if newest else None,
            newest_title=newest.title if newest else "",
            last_brief=last_brief and LastBrief(**last_brief),
            failed_sites=_failed_sites(db, selection),
        )


def note_brief(store: Store, run: StoryRun) -> None:
    """Remember that this run's brief was written, so that the next one can tell what is new.

    A brief of an experiment, of some sites or words, or of no news leaves the last one standing.
    """
    period = run.period
    is_partial = period.selection.sites or period.selection.match or not period.ranking
    if is_partial or not isinstance(period.source, StoredStories):
        return
    known = max(*period.ranking, run.last_brief.last_story if run.last_brief else 0)
    with store.writing() as db:
        settings.put(
            db, _LAST_BRIEF.format(period.source.granularity), asdict(LastBrief(time.time(), period.now, known))
        )


def _keep_settings(store: Store, text: Mapping[str, Any]) -> None:
    with store.writing() as db:
        kept = kept_text_settings(db)
        placements.reopen_all(db)
    keep_text_settings(store, replace(kept, **text))


def _failed_sites(db: Connection, selection: Selection) -> tuple[FailedSite, ...]:
    sites = Selection(sites=selection.sites)
    return tuple(
        FailedSite(site=site.name, trouble=site.trouble)
        for site in health.of_sites(db)
        if site.trouble and sites.admits(Article(id="", site=site.name))
    )
