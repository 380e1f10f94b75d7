"""Recognises a notice or a menu that a redesign has passed off as the body of an article."""

import re

import xxhash

from crawler.ledger import Ledger
from crawler.sites import Site
from newsstore import settings
from newsstore.records import Article

GROWN = 2  # times as many words make the full report of a news flash, however it is worded

_WORD = re.compile(r"[a-z0-9]{4,}|(?=([^\W\x00-\x7f]{2}))")  # Chinese has no spaces, so its pairs stand for words


class Repeats:
    """The first article of one site that had each body: in this run, and at the end of the last."""

    def __init__(self, site: Site, ledger: Ledger) -> None:
        self._ledger = ledger
        self._setting = f"crawl.last_body.{site.id}"
        with ledger.store.reading() as db:
            self._firsts: dict[str, list[str]] = settings.get(db, self._setting) or {}
        self._last = next(iter(self._firsts), None)

    def is_repeat(self, article: Article) -> bool:
        """Whether another address had the very same body: under another title, or just before this one."""
        before, self._last = self._last, xxhash.xxh3_64_hexdigest(article.text.encode())
        id, title = first = self._firsts.setdefault(self._last, [article.id, article.title])
        self._ledger.add_setting(self._setting, {self._last: first})  # an hourly run may read only one article
        return id != article.id and (title != article.title or before == self._last)


def is_edit(stored: Article, reread: Article, *, is_repeat: bool) -> bool:
    """Whether a body may replace the stored one. One in other words must be its own, and keep to the subject."""
    old, new, headline = _words(stored.text), _words(reread.text), _words(stored.title)
    if 2 * len(old & new) >= min(len(old), len(new)):
        return True
    return not is_repeat and (len(new) >= GROWN * len(old) or 2 * len(headline & new) >= len(headline & old))


def _words(text: str) -> set[str]:
    return {word[0] or word[1] for word in _WORD.finditer(text.lower())}
