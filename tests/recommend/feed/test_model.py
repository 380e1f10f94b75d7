import copy
import json
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest

from recommend import NewsFeed, RecommendError
from recommend.feed import learning
from recommend.feed import model as model_module
from recommend.feed.blend import MODELS
from recommend.feed.memory import Memory
from recommend.feed.signals import SIGNALS
from recommend.feed.weights import Situation, Weights
from tests.recommend.contract import Contract
from tests.recommend.feed.planted import DAY, HOUR, START, fans, items, log, newsroom, watching

NOW = START + 1_000
READERS = ("sport-0", "money-1", "space-89", "stranger")


class TestNewsFeed(Contract):
    def make(self):
        return NewsFeed()


def lists(feed, at=NOW):
    return [feed.recommend(user, at=at) for user in READERS]


@pytest.mark.parametrize("model", MODELS)
def test_later_events_and_articles_change_no_earlier_list(model):
    feed = NewsFeed(model).fit(log(fans(30)), newsroom())
    before = lists(feed)
    feed.add_articles(newsroom().with_columns(id="later-" + pl.col("id"), published=NOW + 1))
    for user in (*READERS, *range(50)):
        feed.observe(user, "space3", NOW + 1)
        feed.observe(user, "later-sport1", NOW + 2)
        feed.observe(user, "money2", NOW + 3, kind="dismiss")
    assert lists(feed) == before
    assert lists(feed, at=NOW + 3) != before


def test_late_repeated_and_far_future_events_do_no_harm():
    rows = fans()
    repeats = [(user, item, when + 50) for user, item, when in rows]
    future = [("wrong clock", "sport1", 1e12), ("sport-0", "space1", 1e15)]
    disordered = watching([*future, *repeats], articles=newsroom())
    for row in np.random.default_rng(0).permutation(len(rows)):
        user, item, when = rows[row]
        disordered.observe(user, item, START + when)
        if row % 50 == 0:
            disordered.recommend(user, at=NOW)
    orderly = watching(rows, articles=newsroom())
    assert lists(disordered) == lists(orderly)
    assert lists(disordered, at=None) == lists(orderly, at=None)


def test_a_new_reader_gets_what_is_hot_and_a_personal_list_after_one_click():
    feed = NewsFeed().fit(log(fans() + [(f"passer-{user}", "money0", 950) for user in range(30)]))
    assert feed.recommend("new", at=NOW)[0][::2] == ("money0", "Popular right now")
    feed.observe("new", "space0", datetime.fromtimestamp(NOW, UTC))
    assert [item[:5] for item in items(feed.recommend("new", n=5, at=NOW))].count("space") >= 4


def test_a_burst_beyond_anything_in_the_log_tops_the_list():
    feed = NewsFeed().fit(log(fans(300)))
    for user in range(500):
        feed.observe(user, "breaking", START + 3_000 + user)
    assert feed.recommend("stranger", at=START + 3_500)[0].item == "breaking"


def test_a_new_article_is_suggested_from_its_text_before_its_first_click():
    feed = NewsFeed().fit(log(fans()), newsroom(topics=False))
    feed.add_articles(pl.DataFrame({"id": "debut", "title": "球队夺得联赛冠军，球迷感谢教练"}))
    reasons = {item: reason for item, _, reason in feed.recommend("sport-0", n=5, at=NOW)}
    assert reasons["debut"].startswith("Similar to “")
    assert "debut" not in items(feed.recommend("money-1", n=5, at=NOW))


def test_one_reader_with_no_crowd_is_served_by_text_even_years_later():
    feed = watching([("me", "space0", 0), ("me", "space1", 1)], articles=newsroom(topics=False))
    for at in (NOW, NOW + 1_000 * DAY):
        suggestions = feed.recommend("me", n=5, at=at)
        assert [(item[:5], reason[:10]) for item, _, reason in suggestions] == [("space", "Similar to")] * 5


def test_the_blend_learns_the_sites_habit_and_drops_what_adds_nothing(monkeypatch):
    """On this site readers always go on to the next article, whatever its words."""
    rng = np.random.default_rng(0)
    rows = [
        (user, (first + step) % 40, 20 * user + step)
        for user, first in enumerate(rng.integers(40, size=500))
        for step in range(3)
    ]
    feed = NewsFeed().fit(log(rows))
    dropped = set(SIGNALS) - set(feed.weights.blends[Situation.READING])
    assert "covisitation" not in dropped
    assert dropped
    for name in dropped:
        monkeypatch.setattr(SIGNALS[name], "__init__", None)  # so that running it would fail
    for first in range(0, 39, 4):
        feed.observe(-first - 1, first, START + 10_000)
        assert feed.recommend(-first - 1)[0][::2] == (first + 1, f"Readers of {first} also read this")


def test_threads_can_share_a_feed_and_it_can_be_copied():
    feed = NewsFeed()

    def visit(row):
        feed.observe(row[0], row[1], START + row[2])
        return row[1] in items(feed.recommend(row[0]))

    with ThreadPoolExecutor(4) as pool:
        assert not any(pool.map(visit, fans(30)))
    assert lists(feed) == lists(copy.deepcopy(feed)) == lists(watching(fans(30)))


def test_weights_survive_json():
    weights = NewsFeed().fit(log(fans(30)), newsroom()).weights
    assert weights.topic_matrix
    assert Weights.from_json(json.loads(json.dumps(weights.to_json()))) == weights


def test_forgetting_a_reader_leaves_no_trace():
    feed = watching([*fans(), ("gone", "sport1", 990), ("gone", "only theirs", 991)], articles=newsroom())
    feed.observe("gone", "money1", NOW, kind="like")
    lists(feed)
    feed.forget("gone")
    never_there = watching(fans(), articles=newsroom())
    assert lists(feed) == lists(never_there)
    assert feed.recommend("gone", at=NOW) == never_there.recommend("gone", at=NOW)
    assert "gone" not in feed.state()["users"]


@pytest.mark.parametrize("start", [START - 500 * DAY, time.time() + DAY], ids=["past", "ahead of the clock"])
def test_memory_follows_live_articles_and_active_readers(monkeypatch, start):
    monkeypatch.setattr(model_module, "LEAST_BETWEEN_TRIMS", 5_000)
    feed, sizes = NewsFeed(), []
    feed.observe("wrong clock", "ever", 1e12)
    for day in range(0, 500, 10):
        for click in range(2_000):
            feed.observe(f"{day}-{click // 2}", f"{day}-{click % 20}", start + day * DAY + click)
        feed.observe("regular", f"{day}-0", start + day * DAY + HOUR)
        sizes.append(len(feed.state()["clicks"]))
    assert max(sizes[25:]) <= 1.2 * max(sizes[:25]) < 35_000
    assert "0-0" not in feed.state()["users"]
    assert set(items(feed.recommend("regular", at=start + 491 * DAY))) <= {f"490-{number}" for number in range(1, 20)}


def test_articles_ids_take_the_type_of_the_events():
    articles = pl.DataFrame(
        {"id": list("123"), "title": ["volcano erupts", "volcano rests", "tennis"], "published": "2023-11-14"}
    )
    (suggestion,) = NewsFeed().fit(log([("me", 1, 0)]), articles).recommend("me", n=1)
    assert (suggestion.item, suggestion.reason) == (2, "Similar to “volcano erupts”")


def test_a_flood_from_the_far_future_does_not_push_the_present_out():
    feed = watching(fans(30), articles=newsroom())
    before = lists(feed)
    for step in range(45_000):
        feed.observe(step, f"spam{step % 50}", 1e11 + step * HOUR)
    assert lists(feed) == before


def test_ids_match_one_by_one_and_also_when_the_articles_come_first():
    articles = pl.DataFrame(
        {"id": ["about", "1", "2", "02"], "title": ["us", "volcano erupts", "volcano rests", "tax"]}
    )
    fitted, empty = NewsFeed().fit(log([("me", 1, 0)]), articles), NewsFeed().fit(log(fans()).clear(), articles)
    empty.observe("me", np.int64(1), START)
    for feed in (fitted, empty):
        feed.add_articles(pl.DataFrame({"id": ["3"]}))
        assert set(items(feed.recommend("me"))) == {"about", 2, "02", 3}


def test_numpy_ids_come_back_as_plain_ones():
    feed = NewsFeed()
    feed.observe(np.int32(1), np.int64(7), np.int64(NOW))
    assert json.dumps(items(feed.recommend(np.int64(2)))) == "[7]"


@pytest.mark.parametrize("blank", ["", float("nan")])
def test_blank_cells_join_no_articles(blank):
    articles = pl.DataFrame({"id": [1, 2, 3], "story": blank, "duplicate_of": blank})
    assert set(items(NewsFeed().fit(log([("me", 1, 0)]), articles).recommend("me"))) == {2, 3}


def test_a_reprint_is_known_though_pandas_made_its_originals_id_a_float():
    articles = pd.DataFrame({"id": [1, 2, 3], "duplicate_of": [None, 1, None]})
    assert items(NewsFeed().fit(log([("me", 1, 0)]), articles).recommend("me")) == [3]


def test_a_rating_of_one_in_every_row_marks_clicks():
    clicks = log(fans(30))
    assert lists(NewsFeed().fit(clicks.with_columns(rating=1))) == lists(NewsFeed().fit(clicks))


def test_only_the_newest_articles_are_called_so():
    articles = pl.DataFrame({"id": range(61), "published": [None, *(START - step for step in range(60))]})
    suggestions = NewsFeed().fit(log(fans()).clear(), articles).recommend("me", n=61, at=NOW)
    assert len(suggestions) == 61
    assert {item for item, _, reason in suggestions if "newest" in reason} == set(range(1, 51))


def test_an_article_is_popular_right_now_only_while_it_is_being_read():
    feed = watching([(1, "old", 0), (2, "old", 1), (3, "new", DAY)])
    reasons = {item: reason for item, _, reason in feed.recommend("me")}
    assert reasons == {"old": "Popular earlier", "new": "Popular right now"}


def test_an_article_that_revives_is_not_suggested_to_a_heavy_reader_who_has_read_it():
    heavy = [("heavy", f"item{step}", step) for step in range(500)]
    crowd = [(f"reader{step}", f"later{step % 20}", 20 * DAY + step) for step in range(11_000)]
    feed = NewsFeed("trending").fit(log(heavy + crowd))
    for user in range(2_000):
        feed.observe(f"reader{user}", "item0", START + 21 * DAY)
    assert feed.recommend("stranger")[0].item == "item0"
    assert "item0" not in items(feed.recommend("heavy"))


def test_a_log_wholly_in_the_future_is_served_from_its_end():
    assert items(watching([(1, "only", 1e12)]).recommend("me")) == ["only"]


def test_an_empty_feed_suggests_nothing():
    assert NewsFeed().recommend("me") == NewsFeed().fit(log(fans()).clear()).recommend("me") == []


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: NewsFeed("magic"), "no feed model named 'magic'"),
        (lambda: NewsFeed().fit(log(fans()).drop("time")), "Add a time column"),
        (lambda: NewsFeed().observe(1, 1, NOW, rating=1e200), "within"),
        (lambda: NewsFeed().observe(1, 1, float("nan")), "time can't be nan"),
        (lambda: NewsFeed().observe(1, 1, "noon"), "time can't be 'noon'"),
        (lambda: NewsFeed().recommend(1, at=pd.NaT), "time can't be NaT"),
        (lambda: NewsFeed().observe(None, 1, NOW), "has no user"),
        (lambda: NewsFeed().observe(1, np.float64("nan"), NOW), "has no item"),
        (lambda: NewsFeed().observe(1, 1, NOW, kind="rating"), "rating can't be None"),
        (lambda: NewsFeed().add_articles(pl.DataFrame({"title": ["x"]})), "no column named id"),
        (lambda: NewsFeed().add_articles(pl.DataFrame({"id": [1], "published": ["soon"]})), "ISO 8601"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(RecommendError, match=message):
        mistake()


def test_the_weights_are_the_same_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(learning, "AUDITION", 600)
    monkeypatch.setattr(learning, "BLOCK", 50)
    events, articles, learnt = log(fans(readers=300)), newsroom(topics=False), []
    for threads in (1, 3):
        monkeypatch.setattr(learning, "available_cores", lambda threads=threads: threads)
        done = []
        learnt.append(NewsFeed().fit(events, articles, advance=done.append).weights)
        assert sum(done) == len(events)
    assert learnt[0] == learnt[1]
    assert {"trending", "newest"} < set(learnt[0].blends[Situation.READING]) < set(SIGNALS)


def test_what_one_thread_derives_is_hidden_from_another():
    memory = Memory()
    memory.derive("rarity", 1, lambda: "first")
    memory.for_thread().derive("rarity", 2, lambda: "second")
    assert memory.derive("rarity", 1, lambda: "worked out again") == "first"
