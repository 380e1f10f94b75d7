"""A site's own CSS selectors, for the rare page that general evidence gets wrong."""

from dataclasses import asdict, astuple, dataclass

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from crawler.errors import CrawlError


@dataclass(frozen=True, slots=True)
class Selectors:
    """Where the title, body and time are. One that is missing or matches nothing leaves its field to the evidence."""

    title: str | None = None
    body: str | None = None
    time: str | None = None

    def __post_init__(self) -> None:
        for selector in filter(None, astuple(self)):
            try:
                LexborHTMLParser("").css(selector)
            except SelectolaxError:
                raise CrawlError(f"{selector!r} is not a CSS selector. Write one such as 'div.content'.") from None

    def unmatched(self, tree: LexborHTMLParser) -> list[str]:
        """The fields whose selector matches nothing on a page."""
        return [field for field, selector in asdict(self).items() if selector and not tree.css(selector)]
