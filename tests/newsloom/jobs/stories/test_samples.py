from collections import defaultdict

from newsloom.jobs.stories.keeping import stories_in_store

# The sample articles that were written about one happening. Three on the flu season share next to no name, so
# only their subject joins them.
HAPPENINGS = {
    "sport": [{1, 2}, {3, 4, 5}],
    "weather": [{1, 2}, {3, 4, 5}],
    **{section: [{1, 2, 3}] for section in ("education", "finance", "technology", "transport")},
}


def test_the_demos_events_are_the_happenings_that_its_articles_tell_of(sample_store):
    events = defaultdict(set)
    for id, story in stories_in_store(sample_store).period.articles.select("id", "story").iter_rows():
        if id.isascii() and not id.endswith("r"):  # neither the hostile article nor a reprint
            events[story].add(id)
    written = [{f"{section}/{10_000 + n}" for n in each} for section, sets in HAPPENINGS.items() for each in sets]
    assert sorted(sorted(ids) for ids in events.values() if len(ids) > 1) == sorted(map(sorted, written))
