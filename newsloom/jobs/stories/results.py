"""What the story jobs hand to a page or a table. Every string in these records may be crawled text."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from newsstore.troubles import Trouble

Granularity = Literal["event", "subject"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """One article on a timeline."""

    id: str
    title: str
    url: str | None
    site: str | None
    published: datetime | date | None
    reprints: int = 0  # copies of it, which are not listed themselves


@dataclass(frozen=True, slots=True, kw_only=True)
class Quote:
    """A sentence of a summary, word for word, and the article that it comes from."""

    text: str
    article: Entry


@dataclass(frozen=True, slots=True, kw_only=True)
class Story:
    """The reports of one event, or of a subject that runs through many events."""

    id: int
    granularity: Granularity
    headline: str
    lead: Entry  # the most typical article, whose title is the headline
    summary: tuple[Quote, ...]
    terms: tuple[str, ...]
    first: Entry | None  # who published first; unknown when no article has a date
    sites: tuple[str, ...]  # in the order in which they took it up
    reports: int  # a reprint counts once, with its original
    reprints: int
    origins: int  # distinct sources, or sites where no source is credited
    heat: float  # about its origins, each halved for every day since its latest report
    started: datetime | date | None
    updated: datetime | date | None
    timeline: tuple[Entry, ...]  # oldest first: an event's reports, or the first report of each event of a subject
    omitted: int = 0  # entries left out of a long timeline
    watched: tuple[str, ...] = ()  # the user's watch words that it mentions


@dataclass(frozen=True, slots=True, kw_only=True)
class StoryPage:
    """One stored story with its surroundings. `story.id` differs from the id asked for after a merge."""

    story: Story
    subject: int | None  # the subject that an event belongs to
    events: tuple[Story, ...]  # that subject's events, oldest first


@dataclass(frozen=True, slots=True, kw_only=True)
class FailedSite:
    """A site whose news may be missing from a brief."""

    site: str
    trouble: Trouble


@dataclass(frozen=True, slots=True, kw_only=True)
class Brief:
    """The stories of a period. Show the sections in this order; a story stands in only one of them."""

    watched: tuple[Story, ...] = ()
    top: tuple[Story, ...] = ()
    rising: tuple[Story, ...] = ()  # more origins lately than in the time before
    new: tuple[Story, ...] = ()  # begun since the last brief
    new_ids: frozenset[int] = frozenset()  # every shown story that is new, whichever section it stands in
    rising_ids: frozenset[int] = frozenset()
    unmentioned: tuple[str, ...] = ()  # the watch words that no story of the period has
    granularity: Granularity = "event"
    filters: tuple[str, ...] = ()  # the sites and words to which its articles were narrowed
    since: datetime | None = None
    until: datetime | None = None
    last_brief: datetime | None = None  # None for a first brief, and for one made from files
    newest: datetime | date | None = None  # the newest article there is, for an empty brief to name
    articles: int = 0  # in the period, reprints included
    reprints: int = 0
    stories: int = 0  # in the period, shown or not
    failed_sites: tuple[FailedSite, ...] = ()
    titles: tuple[str, ...] = ()  # of some articles, by which even an empty brief can choose its language

    @property
    def is_empty(self) -> bool:
        """Whether the period holds no news. The page must then say so."""
        return not (self.watched or self.top)
