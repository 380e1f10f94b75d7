import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime
from unittest.mock import Mock

import pytest

from newsloom.jobs.feed import LiveFeed, learn_weights, shelf, store_log, training, view
from newsstore import Article, Event, articles, events, revisions, saving
from newsstore import feed as stored_feed
from newsstore.schema.reprints import reprints
from newsstore.schema.stories import members
from newsstore.schema.topics import article_topics, topics
from recommend.feed.clicks import CROWD_LEAST
from tests.recommend.feed.planted import DAY, START, WORDS, fans, items, newsroom

NOW = START + 1_000
READERS = ("sport-0", "money-1", "stranger")


def article(id, title, published=START, site="example.org"):
    url, published = f"https://{site}/{id}", datetime.fromtimestamp(published, UTC)
    return Article(id=id, url=url, title=title, published=published, site=site, section=id[:5])


def publish(store, *new, update=False):
    with store.writing() as db:
        saving.save(db, new or [article(id, title, time) for id, title, _, time in newsroom().rows()], update=update)


def click(store, rows, kind="click"):
    with store.writing() as db:
        events.save(db, [Event(user, item, kind, START + time) for user, item, time in rows])


def withdraw(store, *ids):
    with store.writing() as db:
        for number in articles.numbers_of(db, ids).values():
            saving.withdraw(db, number)


def lists(feed, at=NOW):
    return [feed.recommend(user, at=at) for user in READERS]


def test_a_restart_changes_no_list(any_store):
    publish(any_store)
    click(any_store, fans()[:300])
    assert learn_weights(any_store)
    feed = LiveFeed(any_store)
    before = lists(feed)
    click(any_store, [*fans()[300:], ("late", "space1", -500), ("sport-0", "/login", 990), ("early", "new", 995)])
    click(any_store, [("sport-0", "money3", 992)], "like")
    feed.refresh()
    publish(any_store, article("new", "火箭发射"))
    withdraw(any_store, "space2")
    feed.refresh()
    assert before != lists(feed) == lists(LiveFeed(any_store))


def test_a_click_that_came_before_its_article_keeps_its_place_among_those_of_its_second(store):
    publish(store)
    click(store, [*fans(30), ("sport-0", "new", 995), ("sport-0", "space1", 995), ("money-1", "space2", 995)])
    feed = LiveFeed(store)
    publish(store, article("new", "火箭发射"))
    feed.refresh()
    assert lists(feed) == lists(LiveFeed(store))


def test_only_recent_clicks_are_held_and_an_earlier_time_is_served_alike(store):
    size = 2 * CROWD_LEAST
    rows = [(f"reader{step // 3}", f"item{step // 400 + step % 7}", 600 * step) for step in range(size)]
    click(store, [("sport-0", "item49", -DAY), *rows[:300]])
    from_the_start = LiveFeed(store)
    click(store, [*rows[300:], ("sport-0", "item49", 600 * size)])
    restarted = LiveFeed(store)
    assert len(restarted._views[0]._memory.log.clicks) < 1.5 * CROWD_LEAST
    for at in (START + 600 * size, START + 590 * size, START + 200 * size):
        assert lists(restarted, at) == lists(from_the_start, at)
        assert "item49" not in items(restarted.recommend("sport-0", 100, at))


def test_a_click_counts_at_once_by_id_or_url(store):
    publish(store)
    feed = LiveFeed(store)
    click(store, [("me", "http://www.example.org/space0?utm_source=x", 0), ("me", "space1", 1)])
    suggestions = feed.recommend("me", n=10)
    assert sorted(items(suggestions)) == sorted(f"space{number}" for number in range(2, 12))
    best = suggestions[0]
    assert (best.url, best.cause, best.reason) == (
        f"https://example.org/{best.item}",
        "text",
        f"Similar to “{best.because}”",
    )


def test_what_a_fast_clock_dated_later_is_still_not_suggested(store):
    publish(store)
    click(store, [("me", "sport1", time.time())])
    assert "sport1" not in items(LiveFeed(store).recommend("me", n=100))


def test_a_dismissal_counts_at_once(store):
    publish(store)
    feed = LiveFeed(store)
    click(store, [("me", "sport0", 0)], "dismiss")
    assert "sport" not in {item[:5] for item in items(feed.recommend("me"))}


def test_any_item_is_suggested_until_the_store_has_articles(store):
    click(store, [(str(user), item, user) for user in range(5) for item in ("/login", "sport0")])
    feed = LiveFeed(store)
    assert sorted(items(feed.recommend("me"))) == ["/login", "sport0"]
    publish(store, article("sport0", "足球"))
    feed.refresh()
    assert items(feed.recommend("me")) == ["sport0"]


def test_a_withdrawn_article_leaves_at_once_and_clicks_do_not_revive_it(store):
    publish(store, article("only", "足球"))
    click(store, [("fan", "only", 0)])
    feed = LiveFeed(store)
    assert items(feed.recommend("me")) == ["only"]
    withdraw(store, "only")
    assert feed.recommend("me") == []
    click(store, [("other fan", "only", 1)])
    assert feed.recommend("me") == LiveFeed(store).recommend("me") == []
    publish(store, article("only", "足球"))
    feed.refresh()
    assert lists(feed) == lists(LiveFeed(store)) != [[]] * 3


def test_an_edited_article_is_listed_as_it_now_is(store):
    publish(store, article("only", "before"))
    feed = LiveFeed(store)
    publish(store, article("only", "after"), update=True)
    assert feed.recommend("me")[0].title == "after"


def test_topics_stories_and_reprints_are_picked_up(store):
    publish(store)
    click(store, [("me", "sport0", 0), ("me", "sport1", 1)])
    feed = LiveFeed(store)
    assert Counter(item[:5] for item in items(feed.recommend("me"))) == {"sport": 10}
    with store.writing() as db:
        numbers = articles.numbers_of(db, newsroom()["id"])
        db.execute(topics.insert(), [{"id": id, "label": name, "terms": []} for id, name in enumerate(WORDS)])
        for id, number in numbers.items():
            topic = list(WORDS).index(id[:5])
            db.execute(article_topics.insert().values(number=number, content_id="", topic=topic, is_new=False, time=0))
        db.execute(members.insert(), [{"number": numbers[f"money{each}"], "event": 1} for each in range(12)])
        db.execute(reprints.insert().values(number=numbers["sport11"], original=numbers["sport0"]))
    feed.refresh()
    assert Counter(item[:5] for item in items(feed.recommend("me"))) == {"sport": 6, "money": 1, "space": 3}
    assert "sport11" not in items(feed.recommend("me", n=100))


def test_a_feed_can_be_limited_to_a_site_whose_articles_are_not_among_the_newest(store):
    publish(store, *(article(f"busy{number}", "股市") for number in range(1_100)))
    publish(store, *(article(id, "足球", START - DAY, "Local.Quiet.org") for id in ("sport1", "sport2", "money1")))
    feed = LiveFeed(store)
    assert len(feed.recommend("me", site="www.quiet.org")) == 3
    assert items(feed.recommend("me", section="sport", exclude=["https://local.quiet.org/sport1"])) == ["sport2"]


def test_a_forgotten_reader_leaves_no_trace(store):
    publish(store)
    click(store, fans())
    feed = LiveFeed(store)
    with store.writing() as db:
        events.forget(db, "sport-0")
    feed.forget("sport-0")
    assert lists(feed) == lists(LiveFeed(store))
    assert feed.recommend("sport-0", at=NOW) == feed.recommend("stranger", at=NOW)


@pytest.mark.parametrize("is_told", [True, False])
def test_a_reader_whom_another_server_erased_is_gone_after_a_refresh(any_store, monkeypatch, is_told):
    click(any_store, fans(30))
    feed = LiveFeed(any_store)
    before = lists(feed)
    with any_store.writing() as db:
        events.forget(db, "money-4")
    expected = lists(LiveFeed(any_store))
    if is_told:
        feed.forget("money-4")
        monkeypatch.setattr(view.View, "__init__", None)  # its own erasure needs no new view
    feed.refresh()
    assert before != lists(feed) == expected


def test_weights_are_learnt_when_missing_or_stale_and_then_picked_up(store):
    feed = LiveFeed(store)
    assert learn_weights(store)
    assert not learn_weights(store)
    click(store, fans())
    built_in = lists(feed)
    assert not learn_weights(store, rest=3_600)
    assert learn_weights(store)
    feed.refresh()
    assert built_in != lists(feed) == lists(LiveFeed(store))


def test_weights_that_never_saw_the_log_or_the_topics_get_no_rest(store, monkeypatch):
    monkeypatch.setattr(training, "LONG_LOG", 100)
    publish(store)
    assert learn_weights(store)
    click(store, fans(20))
    assert [learn_weights(store, rest=3_600) for _ in range(2)] == [True, False]
    for topic, is_learnt in ((1, True), (2, False)):
        with store.writing() as db:
            db.execute(topics.insert().values(id=topic, label="sport", terms=[]))
        assert learn_weights(store, rest=3_600) == is_learnt


def test_an_article_that_is_withdrawn_a_second_time_leaves_the_reasons(any_store):
    publish(any_store, article("next", "tennis"), article("read", "libel"), article("last", "budget"))
    withdraw(any_store, "read")
    publish(any_store, article("read", "libel"), article("later", "weather"))
    click(any_store, [("other", "read", 1), ("other", "next", 2), ("me", "read", 3)])
    feed = LiveFeed(any_store)
    assert "libel" in feed.recommend("me", at=NOW)[0].reason
    withdraw(any_store, "read")
    feed.refresh()
    assert {each.because for each in feed.recommend("me", at=NOW)} == {None}


def test_edits_to_articles_older_than_the_fresh_ones_are_followed(store, monkeypatch):
    monkeypatch.setattr(shelf, "FRESH", 1)
    publish(store, article("filler", "budget", START - 3))
    publish(store, article("read", "typo", START - 2), article("old", "tax", START - 1), article("next", "tennis"))
    click(store, [("other", "read", 1), ("other", "next", 2), ("me", "read", 3), ("third", "filler", 4)])
    feed = LiveFeed(store, "covisitation")
    assert feed.recommend("me", at=NOW, section="moved") == []
    moved = replace(article("old", "tax", START - 1), section="moved")
    publish(store, article("read", "mended", START - 2), moved, update=True)
    feed.refresh()
    assert feed.recommend("me", at=NOW)[0].because == "mended"
    assert items(feed.recommend("me", at=NOW, section="moved")) == ["old"]


@pytest.mark.parametrize(("limit", "value"), [("GROWTH", 20), ("MOST_LATER", 4)])
def test_threads_share_a_feed_while_it_is_renewed(store, monkeypatch, limit, value):
    monkeypatch.setattr(view, limit, value)
    publish(store)
    feed = LiveFeed(store)

    def visit(row):
        click(store, [row])
        feed.refresh()
        return row[1] in items(feed.recommend(row[0], n=40))

    with ThreadPoolExecutor(4) as pool:
        assert not any(pool.map(visit, fans(12)))
    assert lists(feed) == lists(LiveFeed(store))


def test_the_stores_log_names_articles_by_id(store):
    publish(store)
    click(store, [("me", "https://example.org/sport0", 0), ("me", "film", 1)])
    log, listings = store_log(store)
    assert log["item"].to_list() == ["sport0", "film"]
    assert listings.filter(id="sport0")["url"].item() == "https://example.org/sport0"


def test_repeated_clicks_are_sifted_once_and_not_by_every_request(store, monkeypatch):
    publish(store)
    click(store, fans()[:50])
    feed = LiveFeed(store)
    click(store, [(user, item, time + 500) for user, item, time in fans()[:50]])
    sifted = Mock(wraps=view.feed.clicks_arrived)
    monkeypatch.setattr(view.feed, "clicks_arrived", sifted)
    lists(feed)
    assert sifted.call_count == 1


def test_articles_that_were_announced_are_in_the_next_list(any_store):
    publish(any_store, article("old", "足球"))
    feed = LiveFeed(any_store)
    click(any_store, [("fan", "older", 0)])
    assert items(feed.recommend("me")) == ["old"]
    publish(any_store, article("older", "火箭", START - DAY))
    feed.expect_changes()
    assert sorted(items(feed.recommend("me"))) == ["old", "older"]


def test_a_quiet_refresh_reads_no_article_and_a_changed_one_is_noticed(any_store, monkeypatch):
    publish(any_store)
    feed = LiveFeed(any_store)
    feed.refresh()
    monkeypatch.setattr(stored_feed, "listed", listed := Mock(wraps=stored_feed.listed))
    feed.refresh()
    listed.assert_not_called()
    publish(any_store, replace(article("sport3", "足球"), section="moved"), update=True)
    feed.refresh()
    assert items(feed.recommend("me", section="moved")) == ["sport3"]


def test_more_withdrawals_than_the_store_remembers_all_count_at_once(store, monkeypatch):
    monkeypatch.setattr(revisions, "REMEMBERED", 1)
    publish(store, *(article(id, "足球") for id in ("first", "second", "third")))
    feed = LiveFeed(store)
    withdraw(store, "first", "second")
    assert items(feed.recommend("me")) == ["third"]


def test_a_click_on_a_url_stops_counting_when_its_article_moves(store):
    publish(store, article("moved", "足球"), article("other", "股市"))
    click(store, [("me", "https://example.org/moved", 0)])
    feed = LiveFeed(store)
    assert items(feed.recommend("me")) == ["other"]
    publish(store, replace(article("moved", "足球"), url="https://example.org/elsewhere"), update=True)
    assert sorted(items(feed.recommend("me"))) == ["moved", "other"]
