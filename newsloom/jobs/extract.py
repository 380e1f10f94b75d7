"""Extracts saved pages."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from pathlib import Path

from crawler.extraction.document import Document
from crawler.extraction.extractor import extract_document
from crawler.extraction.limits import MAX_BYTES, PageRefusedError
from crawler.extraction.page import Page
from crawler.extraction.selectors import Selectors
from newsloom.errors import UsageError
from newsstore.errors import FileError
from newsstore.files.formats import Format, format_of
from newsstore.files.sources import Source, open_source
from newsstore.identity import is_web_url


@dataclass(frozen=True, slots=True)
class Extracted:
    path: str
    page: Page
    unmatched: list[str]  # the fields whose selector matched nothing


@dataclass(frozen=True, slots=True)
class Failure:
    """A file that gave no page. The message names it, the cause and the mend."""

    message: str


def extract_files(
    paths: Sequence[str], url: str | None, fetched_at: datetime | None, selectors: Mapping[str, str]
) -> Iterator[Extracted | Failure]:
    """Each saved page in turn, gzipped or not. A folder stands for the HTML files in it; "-" is standard input."""
    if url and not is_web_url(url):
        raise UsageError(f"--url {url!r} is not a web address. Give one that starts with http:// or https://.")
    if unknown := sorted(selectors.keys() - {field.name for field in fields(Selectors)}):
        raise UsageError(f"--selector has no field {unknown[0]!r}. Choose title, body or time.")
    tried = Selectors(**selectors)

    def read(path: str, html: bytes) -> Extracted:
        document = Document(html, url)
        return Extracted(path, extract_document(document, fetched_at, selectors=tried), tried.unmatched(document.tree))

    for path in paths:
        if is_web_url(path):
            yield Failure(f"{path} is an address, not a saved page. Fetch it with `newsloom crawl`.")
        elif Path(path).is_dir():
            yield from _extract_folder(Path(path), read)
        else:
            yield _extract_file(path, read)


def _extract_folder(folder: Path, read: Callable[[str, bytes], Extracted]) -> Iterator[Extracted | Failure]:
    from newsstore.files.folders import folder_members  # slow to import, and most runs name files

    pages = [source.name for _, source in folder_members(folder) if _may_be_page(source)]
    if not pages:
        yield Failure(f"{folder} holds no HTML files. Name a folder of saved pages.")
    for path in pages:
        yield _extract_file(path, read)


def _may_be_page(source: Source) -> bool:
    try:
        return format_of(source) is Format.HTML
    except (FileError, OSError):
        return True  # so that reading it reports the fault


def _extract_file(path: str, read: Callable[[str, bytes], Extracted]) -> Extracted | Failure:
    try:
        with open_source(path) as source:
            return read(path, source.head(MAX_BYTES + 1))
    except FileError as error:
        return Failure(str(error))
    except PageRefusedError as error:
        return Failure(f"{path}: {error}")
    except OSError as error:
        return Failure(f"{path} can't be read ({error.strerror}). Check its permissions.")
