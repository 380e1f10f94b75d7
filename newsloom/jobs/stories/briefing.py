"""Choose the stories of a brief."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import polars as pl

from clustering.stories.heat import rising
from clustering.stories.summaries import first_mention
from newsloom.jobs.stories.periods import Period, dated_within
from newsloom.jobs.stories.results import Brief, Entry, Quote, Story
from newsloom.jobs.stories.sources import IS_REPORT
from newsstore.records import parse_published
from newsstore.selection import Selection
from textproc.normalizing import fold

WATCHED_STORIES, TOP_STORIES, RISING_STORIES, NEW_STORIES = 30, 10, 5, 10
SHORTLIST = 200  # the hottest stories, among which rising and new ones are sought
FOUND_LATE = 86_400  # seconds; a story that began this long before the last brief's newest article is old news
TEXTS_AT_ONCE = 5_000  # while looking for watch words


@dataclass(frozen=True, slots=True)
class LastBrief:
    """What the store held when its last brief was written."""

    written: float  # Unix seconds, as is `newest`
    newest: float
    last_story: int  # the greatest id


def make_brief(period: Period, watch: Sequence[str] = (), last: LastBrief | None = None) -> Brief:
    listed = re.split("[,，、]", ",".join(watch))  # a list that was typed as one word would match nothing
    watch = tuple(dict.fromkeys(filter(None, map(str.strip, listed))))
    mentions = _mentions(period, watch)
    watched = list(mentions)[:WATCHED_STORIES]
    recent = [id for id in period.ranking if last and id > last.last_story]
    shortlist = list(dict.fromkeys([*period.ranking[:SHORTLIST], *recent[:SHORTLIST], *watched]))
    reports = period.members(shortlist).filter(IS_REPORT)
    rising_ids = rising(reports, period.now)
    new_ids = _begun_since(last, reports, period.selection) if last else set()

    shown: list[int] = []

    def section(ids: Sequence[int] | set[int], limit: int) -> tuple[Story, ...]:
        wanted = set(ids).difference(shown)
        chosen = [id for id in period.ranking if id in wanted][:limit]
        shown.extend(chosen)
        return tuple(_with_mentions(story, mentions.get(story.id, {}), period) for story in period.describe(chosen))

    return Brief(
        watched=section(watched, WATCHED_STORIES),
        top=section(shortlist, TOP_STORIES),
        rising=section(rising_ids, RISING_STORIES),
        new=section(new_ids, NEW_STORIES),
        new_ids=frozenset(new_ids.intersection(shown)),
        rising_ids=frozenset(rising_ids.intersection(shown)),
        unmentioned=tuple(word for word in watch if not any(word in words for words in mentions.values())),
        granularity=period.source.granularity,
        filters=(*period.selection.sites, *dict.fromkeys(map(fold, period.selection.match))),
        since=period.selection.since,
        until=period.selection.until,
        last_brief=datetime.fromtimestamp(int(last.written)).astimezone() if last else None,
        articles=len(period.articles),
        reprints=len(period.articles.filter(~IS_REPORT)),
        stories=len(period.ranking),
    )


def _mentions(period: Period, words: Sequence[str]) -> dict[int, dict[str, int]]:
    """The stories that mention a watch word in either script, best first: their words, and an article with each."""
    if not words:
        return {}
    patterns = {word: _pattern(word) for word in words}
    found: dict[int, dict[str, int]] = {}
    for batch in period.news.iter_slices(TEXTS_AT_ONCE):
        texts = period.source.texts(batch["number"].to_list())
        folded = pl.Series([fold(f"{title}\n{text}") for title, text in zip(batch["title"], texts, strict=True)])
        for word, pattern in patterns.items():
            for story, number in batch.filter(folded.str.contains(pattern)).select("story", "number").iter_rows():
                found.setdefault(story, {}).setdefault(word, number)
    # Each word's best stories come first, so that a common word can't crowd out a rare one.
    turns = sorted(
        (turn, story)
        for word in words
        for turn, story in enumerate(id for id in period.ranking if word in found.get(id, ()))
    )
    ranked = dict.fromkeys(story for _, story in turns)
    return {story: {word: found[story][word] for word in words if word in found[story]} for story in ranked}


def _with_mentions(story: Story, mentions: Mapping[str, int], period: Period) -> Story:
    """Quote each watch word that the headline and summary lack, so that the reader sees why the story is there."""
    summary = list(story.summary)
    for word, number in mentions.items():
        pattern = re.compile(_pattern(word))
        if any(pattern.search(fold(shown)) for shown in (story.headline, *(quote.text for quote in summary))):
            continue
        row = period.news.row(by_predicate=pl.col("number") == number, named=True)
        [text] = period.source.texts([number])
        if sentence := first_mention(f"{text}\n{row['title']}", pattern):
            published = parse_published(row["published"])
            article = Entry(id=row["id"], title=row["title"], url=row["url"], site=row["site"], published=published)
            summary.append(Quote(text=sentence, article=article))
    return replace(story, summary=tuple(summary), watched=tuple(mentions))


def _pattern(word: str) -> str:
    """Match a word anywhere, except in the middle of a longer English one: AI is not in "said"."""
    folded = fold(word)
    return ("(?:^|[^a-z])" if folded.isascii() else "") + pl.escape_regex(folded)


def _begun_since(last: LastBrief, reports: pl.DataFrame, selection: Selection) -> set[int]:
    """The stories that the last brief could not know, unless their first report is old and was only found late."""
    firsts = reports.filter(pl.col("story") > last.last_story).sort("time").unique("story", keep="first")
    timely = firsts.filter(pl.col("time") >= last.newest - FOUND_LATE)
    return set(dated_within(timely, Selection(since=selection.since))["story"])
