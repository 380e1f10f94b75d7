"""Recognises a notice or a menu that a redesign has passed off as the body of every article."""

import xxhash

from crawler.ledger import Ledger
from crawler.sites import Site
from newsstore import settings
from newsstore.records import Article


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
