"""Why an article is in a list."""

from enum import Enum
from typing import NamedTuple

from recommend import model
from recommend.feed.catalogue import Catalogue


class Cause(Enum):
    """The English for each cause. `{}` stands for an article that the reader has read."""

    POPULAR = f"{model.POPULAR} right now"
    POPULAR_EARLIER = f"{model.POPULAR} earlier"
    NEWEST = "Among the newest articles"
    UNREAD = "Something that you have not read yet"
    STORY = "A story with wide coverage"
    FOLLOW_UP = "More on the story of {}"
    READ_TOGETHER = "Readers of {} also read this"
    SIMILAR_READERS = "Read by people with tastes like yours"
    TOPIC = "On a topic that you follow, like {}"
    INTEREST = "On a topic that you read about"
    TASTE = "Readers of your topics choose this one"
    TEXT = "Similar to {}"
    LIKED = "Because you liked {}"


class Reason(NamedTuple):
    cause: Cause
    article: int | None = None


def in_words(reason: Reason, catalogue: Catalogue) -> str:
    if reason.article is None:
        return reason.cause.value
    title = catalogue.title(reason.article)
    return reason.cause.value.format(f"“{title}”" if title else catalogue.ids[reason.article])
