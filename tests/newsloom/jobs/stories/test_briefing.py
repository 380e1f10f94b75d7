from dataclasses import replace
from datetime import timedelta

from newsloom.jobs.stories import briefing, describing
from newsloom.jobs.stories.keeping import note_brief, stories_in_store
from newsstore import runs
from newsstore.selection import Selection
from newsstore.troubles import Problem, Trouble
from tests.planted_news import START, put, report, reports, reprint


def brief(store, *, since=None, until=None, watch=(), granularity="event", sites=()):
    since, until = (None if hours is None else START + timedelta(hours=hours) for hours in (since, until))
    run = stories_in_store(store, Selection(since, until, sites), granularity)
    made = run.brief(watch)
    note_brief(store, run)
    return made


def subjects(stories):
    return [story.lead.id.split("-")[0] for story in stories]


def test_a_story_says_who_reported_it_and_who_only_reprinted(any_store):
    articles = [*reports("flood", count=2), report("flood", number=2, source="site0.example")]
    put(any_store, reprint(articles[0], hours=0.5), *articles)
    [story] = brief(any_store).top
    assert (story.reports, story.reprints, story.origins) == (3, 1, 2)
    assert story.sites == ("site0.example", "digest.example", "site1.example", "site2.example")
    assert [(entry.id, entry.reprints) for entry in story.timeline] == [
        ("flood-0-0", 1),
        ("flood-0-1", 0),
        ("flood-0-2", 0),
    ]
    assert (story.first.id, story.started, story.updated) == ("flood-0-0", START, START + timedelta(hours=2))
    assert story.headline in {article.title for article in articles}
    assert {"武汉", "堤坝"} <= set(story.terms)
    texts = {article.id: article.text for article in articles}
    assert len(story.summary) in (2, 3)
    assert all(quote.text in texts[quote.article.id] for quote in story.summary)


def test_a_subjects_timeline_is_its_events_and_its_headline_is_of_the_period(store):
    put(store, *reports("flood", 0), *reports("flood", 1), *reports("flood", 2))
    [story] = brief(store, since=19 * 24, until=21 * 24, granularity="subject").top
    assert [entry.id for entry in story.timeline] == ["flood-0-0", "flood-1-0"]
    assert story.lead.id.startswith("flood-1")


def test_a_long_timeline_keeps_both_ends_and_says_what_it_omits(store, monkeypatch):
    monkeypatch.setattr(describing, "TIMELINE_ENTRIES", 3)
    put(store, *reports("flood", count=6))
    [story] = brief(store).top
    assert ([entry.id[-1] for entry in story.timeline], story.omitted) == (["0", "4", "5"], 3)


def test_only_a_story_begun_since_the_last_brief_is_new(store, monkeypatch):
    monkeypatch.setattr(briefing, "TOP_STORIES", 1)
    put(store, *reports("flood"))
    assert brief(store).last_brief is None
    put(store, report("flood", number=5), report("chips", hours=6), report("opera", hours=-30 * 24))
    brief(store, sites=("site0.example",))
    second = brief(store)
    assert (subjects(second.top), subjects(second.new)) == (["flood"], ["chips"])
    assert second.new_ids == {second.new[0].id}
    assert brief(store).new_ids == set()


def test_a_story_that_more_sites_take_up_is_rising(store, monkeypatch):
    monkeypatch.setattr(briefing, "TOP_STORIES", 1)
    put(store, *reports("flood", count=8), *reports("chips", count=2, hours=20))
    made = brief(store)
    assert (subjects(made.top), subjects(made.rising)) == (["flood"], ["chips"])


def test_a_reprint_of_old_news_is_not_news(store):
    old = report("flood")
    put(store, old, reprint(old, hours=100))
    made = brief(store, since=90)
    assert made.is_empty
    assert (made.articles, made.newest) == (1, START + timedelta(hours=100))


def test_a_sites_reprints_count_when_only_that_site_is_selected(store):
    put(store, report("flood"), reprint(report("flood")))
    assert subjects(brief(store, sites=("digest.example",)).top) == ["flood"]


def test_watch_words_put_their_stories_first_in_either_script(store):
    opera, chips = report("opera"), report("chips")
    put(store, *reports("flood"), replace(opera, text=opera.text + "said."), replace(chips, text=chips.text + "用AI。"))
    made = brief(store, watch=["晶圓", "ai", "(", " "])
    assert [story.watched for story in made.watched] == [("晶圓", "ai")]
    assert subjects(made.top) == ["flood", "opera"]


def test_a_watch_word_whose_story_finds_no_room_is_not_called_unmentioned(store, monkeypatch):
    monkeypatch.setattr(briefing, "WATCHED_STORIES", 1)
    opera = report("opera")
    put(store, report("chips"), replace(opera, text=opera.text + "用AI。"))
    made = brief(store, watch=["晶圓", "ai", "火星"])
    assert (len(made.watched), made.unmentioned) == (1, ("火星",))


def test_a_watched_story_quotes_a_word_that_its_summary_lacks(any_store):
    opera, aside = report("opera"), "此外，演出得到一家基金的资助。"
    put(any_store, replace(opera, text=f"{opera.text}\n{aside}观众已经散场。"))
    [plain], [story] = brief(any_store).top, brief(any_store, watch=["基金", "資助"]).watched
    assert [quote.text for quote in story.summary] == [*(quote.text for quote in plain.summary), aside]
    assert story.summary[-1].article.id == opera.id


def test_the_brief_names_sites_that_failed(store):
    with store.writing() as db:
        for name, outcome in (("down.example", "failed"), ("fine.example", "finished")):
            url = f"https://host-of-{name}/"  # --site goes by a site's name, which need not be its host
            runs.save(
                db, runs.Run(site=name, started=1.0, url=url, name=name, outcome=outcome, problem=Problem("timeout"))
            )
    assert [(each.site, each.trouble) for each in brief(store).failed_sites] == [
        ("down.example", Trouble("failed", Problem("timeout")))
    ]
    assert brief(store, sites=("fine.example",)).failed_sites == ()
    assert len(brief(store, sites=("down.example",)).failed_sites) == 1
