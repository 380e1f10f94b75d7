"""Recognises a notice or a menu that a redesign has passed off as the body of every article."""

import re

import xxhash

from crawler.ledger import Ledger
from crawler.sites import Site
from newsstore import settings
from newsstore.records import Article

_WORD = re.compile(r"[a-z0-9]{4,}|(?=([^\W\x00-\x7f]{2}))")  # Chinese has no spaces, so its pairs stand for words


class Repeats:
    """The first article of one site that had each body: in this run, and at the end of the last."""

    def __init__(self, site: Site, ledger: Ledger) -> None:
        self._ledger = ledger
        self._setting = f"crawl.last_body.{site.id}"
        with ledger.store.reading() as db:
            self._firsts: dict[str, list[str]] = settings.get(db, self._setting) or {}

    def is_repeat(self, article: Article) -> bool:
        """Whether an article with another address and another title had the very same body."""
        body = xxhash.xxh3_64_hexdigest(article.text.encode())
        id, title = first = self._firsts.setdefault(body, [article.id, article.title])
        self._ledger.add_setting(self._setting, {body: first})  # an hourly run may read only one article
        return id != article.id and title != article.title


def is_unrelated(stored: Article, reread: Article) -> bool:
    """Whether a body is no edit of the stored one: it is mostly other words, and has lost most of the headline's."""
    old, new, headline = _words(stored.text), _words(reread.text), _words(reread.title)
    return 2 * len(new & old) < len(new) and 2 * len(headline & new) < len(headline & old)


def _words(text: str) -> set[str]:
    return {word[0] or word[1] for word in _WORD.finditer(text.lower())}
