"""The `extract` command."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from newsloom.cli.options import parse_time
from newsloom.cli.output import say
from newsloom.cli.read_options import parse_pairs


def extract(
    pages: Annotated[list[str], typer.Argument(metavar="PAGE...", help="Saved pages, gzipped or not, or folders.")],
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help="Where the page was fetched from.")] = None,
    fetched_at: Annotated[
        str | None,
        typer.Option("--fetched-at", metavar="TIME", help="When it was fetched; times such as 3小时前 count from it."),
    ] = None,
    selector: Annotated[
        list[str] | None,
        typer.Option("--selector", metavar="FIELD=CSS", help="Try a selector for the title, body or time."),
    ] = None,
) -> None:
    """Print each saved page's kind, title, text, time and credits, as JSON Lines.

    A page that can't be read is named on standard error, and the others are still printed.

    Example: newsloom extract page.html --url https://news.example.com/2024/0513/chips.html
    """
    from newsloom.jobs.extract import Failure, extract_files

    fetched = parse_time(fetched_at, "--fetched-at") if fetched_at else None
    failed = False
    for result in extract_files(pages, url, fetched, parse_pairs(selector, "--selector", "body=div.content")):
        if isinstance(result, Failure):
            say(f"Error: {result.message}")
            failed = True
        else:
            row = {"path": result.path, **asdict(result.page)}
            print(json.dumps(row, ensure_ascii=False, default=lambda time: time.isoformat()))
            for field in result.unmatched:
                say(f"{result.path}: The selector for the {field} matches nothing, so it was ignored.")
    if failed:
        raise typer.Exit(1)
