"""`newsloom stories`: what happened, who reported it, and the daily brief."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from newsloom.cli.options import Db, Files, Filters, Out, Save, expand
from newsloom.cli.output import open_store, print_table, say, show, terminal_progress
from newsloom.cli.read_options import Reading
from newsloom.cli.text_options import WordOptions
from newsloom.errors import nowhere_to_save
from newsloom.jobs.stories.results import Brief, Granularity

if TYPE_CHECKING:
    from newsloom.jobs.stories.runs import StoryRun

Level = Annotated[
    Granularity, typer.Option("--granularity", help="An event is one happening; a subject is an affair of many.")
]
Report = Annotated[
    Path | None, typer.Option("--report", metavar="FILE", help="Write the brief to a .html or .md file.")
]
Watch = Annotated[
    list[str] | None, typer.Option("--watch", metavar="WORD", help="Put stories with this word first. Repeat for more.")
]


@dataclass(frozen=True)
class Outputs:
    out: Out = None
    report: Report = None
    watch: Watch = None


@expand
def stories(
    outputs: Outputs,
    filters: Filters,
    words: WordOptions,
    reading: Reading,
    files: Files = None,
    granularity: Level = "event",
    save: Save = False,
    db: Db = None,
) -> None:
    """Group articles into stories, show the hottest, and write a brief.

    Example: newsloom stories --since 1d --watch 芯片 --report brief.html
    """
    selection, text, progress = filters.selection(), words.changes(), terminal_progress()
    _check(outputs, files or [], save)
    if files:
        from newsloom.jobs.stories.runs import find_stories

        run = find_stories(
            files,
            selection,
            granularity,
            text=text,
            read=reading.options(),
            with_history=outputs.report is not None,
            progress=progress,
        )
        _present(run, outputs, files)
        return
    from newsloom.jobs.stories.keeping import note_brief, stories_in_store

    with open_store(db) as store:
        run = stories_in_store(store, selection, granularity, text=text, save=save, progress=progress)
        _present(run, outputs, [])
        if outputs.report:
            note_brief(store, run)


def _check(outputs: Outputs, files: list[Path], save: bool) -> None:
    """Refuse what can't be done, before the long work."""
    from newsloom.reports import BRIEF_FORMS, check_report
    from newsstore.files import check_table_output

    if save and files:
        raise nowhere_to_save()
    if outputs.out:
        check_table_output(outputs.out, files)
    if outputs.report:
        check_report(outputs.report, BRIEF_FORMS, files)


def _present(run: "StoryRun", outputs: Outputs, files: list[Path]) -> None:
    period = run.period
    if period.articles.is_empty():
        if not outputs.report:
            raise run.nothing_selected()
        say(str(run.nothing_selected()))
    if outputs.out:
        show(period.rows(), outputs.out, inputs=files)
    if outputs.report:
        from newsloom.reports import write_brief

        write_brief(run.brief(outputs.watch or ()), outputs.report)
        say(f"Wrote the brief to {outputs.report}")
    if not (outputs.out or outputs.report):
        _print_stories(run.brief(outputs.watch or ()))


def _print_stories(brief: Brief) -> None:
    sections = {"watched": brief.watched, "top": brief.top, "rising": brief.rising, "new": brief.new}
    rows = [
        (
            story.id,
            story.heat,
            story.reports,
            len(story.sites),
            story.updated and f"{story.updated:%Y-%m-%d}",
            ", ".join(story.watched) or section,
            story.headline,
        )
        for section, stories in sections.items()
        for story in stories
    ]
    print_table(("story", "heat", "reports", "sites", "updated", "why", "headline"), rows)
    say(f"Showing {len(rows)} of {brief.stories:,} stories; --out writes a row for each article.")
    if brief.unmentioned:
        say(f"Nothing in this period mentions {', '.join(brief.unmentioned)}.")
    for failed in brief.failed_sites:
        say(f"{failed.site}: {failed.trouble.in_words()}")
