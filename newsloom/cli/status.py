"""`newsloom status`."""

from newsloom.cli.options import Db
from newsloom.cli.output import counted, open_store, print_table

UNCRAWLED_SHOWN = 10  # an imported corpus may name thousands of sites


def status(db: Db = None) -> None:
    """Show what the store holds, and how each site fares.

    Example: newsloom status --db news.db
    """
    from newsloom.jobs.status import status as job

    with open_store(db) as store:
        held = job(store)
    print(f"Store: {store}")
    print(f"Articles: {held.articles:,}" + (f", the newest from {held.newest.isoformat()}" if held.newest else ""))
    groups = ((held.topics, "topic", "topics"), (held.stories, "story", "stories"))
    if grouped := [counted(count, one, many) for count, one, many in groups if count]:
        print(f"When last grouped: {' and '.join(grouped)}")
    print(
        f"Clicks and ratings: {held.events:,}" + (f", from {counted(held.readers, 'reader')}" if held.readers else "")
    )
    crawled = {site.name for site in held.crawled}
    others = sorted((-count, name) for name, count in held.by_site.items() if name and name not in crawled)
    if others:
        print()
        print_table(["site", "articles"], [(name, -count) for count, name in others[:UNCRAWLED_SHOWN]])
        if rest := others[UNCRAWLED_SHOWN:]:
            print(f"... and {counted(len(rest), 'more site')}")
    if held.crawled:
        rows = [
            (
                site.name,
                held.by_site.get(site.name, 0),
                f"{site.last_run.astimezone():%Y-%m-%d %H:%M}",
                site.new,
                site.failures_in_words(),
                site.warning or "ok",
            )
            for site in held.crawled
        ]
        print()
        print_table(["site", "articles", "last run", "new", "failures", "health"], rows)
