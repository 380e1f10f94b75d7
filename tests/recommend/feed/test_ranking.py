from collections import Counter

import polars as pl
import pytest

from tests.recommend.feed.planted import START, fans, items, newsroom, watching

NOW = START + 1_000


def topics_of(suggestions):
    return Counter(item[:5] for item in items(suggestions))


def test_no_reprint_of_what_is_read_and_one_version_of_anything_else():
    originals = [None, "read", "read", None, "other", None]
    articles = pl.DataFrame(
        {"id": ["read", "copy", "copy2", "other", "other copy", "third"], "duplicate_of": originals}
    )
    for read in ("read", "copy"):
        suggested = items(watching([("me", read, 0)], articles=articles).recommend("me"))
        assert sorted(suggested) == ["other", "third"]


def test_a_reprint_stands_in_for_an_original_that_cannot_be_shown():
    articles = pl.DataFrame(
        {"id": ["original", "copy"], "duplicate_of": [None, "original"], "site": ["Wire", "a.b.org"]}
    )
    feed = watching([], articles=articles.with_columns(published=START + pl.int_range(2)))
    assert items(feed.recommend("me")) == items(feed.recommend("me", site="wire")) == ["original"]
    assert items(feed.recommend("me", site="B.org")) == ["copy"]


def test_an_original_takes_the_place_that_its_reprint_has_earned():
    articles = pl.DataFrame({"id": ["original", "copy", "other"], "duplicate_of": [None, "original", None]})
    feed = watching([*((user, "copy", 0) for user in range(9)), (9, "other", 0)], articles=articles)
    assert items(feed.recommend("me")) == ["original", "other"]
    assert items(feed.recommend("me", exclude=["original"])) == ["copy", "other"]


def test_a_flood_of_reprints_does_not_crowd_out_the_rest():
    articles = pl.DataFrame({"id": range(400), "duplicate_of": [None] * 20 + [0] * 380})
    suggested = items(watching([], articles=articles.with_columns(published=START + pl.col("id"))).recommend("me"))
    assert suggested == [0, *range(19, 10, -1)]


def test_one_article_to_a_story_even_when_one_story_has_all_the_attention():
    articles = pl.DataFrame({"id": range(400), "story": [0] * 390 + list(range(1, 11))})
    articles = articles.with_columns(published=START - pl.col("id"))
    suggested = items(watching([(user, user, 0) for user in range(390)], articles=articles).recommend("me"))
    assert len(suggested) == 10
    assert sum(item < 390 for item in suggested) == 1


def test_a_list_is_not_all_of_one_topic_unless_there_is_no_other():
    history = [("me", f"sport{number}", number) for number in range(20)]
    assert topics_of(watching(history, articles=newsroom(60)).recommend("me"))["sport"] == 6
    assert topics_of(watching(history, articles=newsroom(60).filter(topic="sport")).recommend("me"))["sport"] == 10


def test_a_long_list_is_filled_and_in_order():
    suggestions = watching([(user, user % 300, user) for user in range(3_000)]).recommend("me", n=250)
    assert len(set(items(suggestions))) == 250
    assert [score for _, score, _ in suggestions] == sorted((score for _, score, _ in suggestions), reverse=True)


@pytest.mark.parametrize("articles", [newsroom(), newsroom(topics=False), None], ids=["topics", "text", "crowd"])
@pytest.mark.parametrize(
    ("liking", "disliking"), [({"kind": "like"}, {"kind": "dismiss"}), ({"rating": 5}, {"rating": 1})]
)
def test_opinions_change_the_list_at_once(articles, liking, disliking):
    feed = watching(fans(), articles=articles)
    feed.observe("me", "sport0", NOW, **liking)
    assert topics_of(feed.recommend("me", n=5)).most_common()[0][0] == "sport"
    feed.observe("me", "sport0", NOW + 1, **disliking)
    assert "sport" not in topics_of(feed.recommend("me", n=5))
    assert "sport0" not in items(feed.recommend("me", n=100))


def test_dismissing_an_article_dismisses_its_story():
    feed = watching([], articles=pl.DataFrame({"id": list("abc"), "story": [1, 1, 2]}))
    feed.observe("me", "a", NOW, kind="dismiss")
    assert items(feed.recommend("me")) == ["c"]


def test_a_list_can_be_limited_and_leave_out_items():
    feed = watching(fans(), articles=newsroom().with_columns(site="topic", section=pl.col("id").str.tail(1)))
    assert topics_of(feed.recommend("sport-0", site="money")) == {"money": 10}
    assert items(feed.recommend("sport-0", site="money", section="1", exclude=["money11", "unknown"])) == ["money1"]
    assert feed.recommend("sport-0", site="nowhere") == []


def test_a_reason_names_the_evidence_that_there_is():
    titles = {
        "read": "volcano erupts in Iceland",
        "next": "tennis final",
        "alike": "Iceland volcano calms",
        "hot": "budget",
    }
    articles = pl.DataFrame({"id": list(titles), "title": list(titles.values()), "published": START})
    rows = [click for user in range(5) for click in ((user, "read", user), (user, "next", user + 9))]
    rows += [(user, "hot", 20) for user in range(10, 40)] + [("me", "read", 21)]
    assert {item: reason for item, _, reason in watching(rows, articles=articles).recommend("me")} == {
        "next": "Readers of “volcano erupts in Iceland” also read this",
        "alike": "Similar to “volcano erupts in Iceland”",
        "hot": "Popular right now",
    }


def test_like_minded_readers_are_explained_by_the_telling_article_and_not_by_one_that_everybody_read():
    rows = [(user, "front page", 0) for user in range(50)] + [
        ("me", "niche", 1),
        ("me", "front page", 2),
        (49, "other", 2),
    ]
    rows += [(user, item, 3) for user in range(3) for item in ("niche", "find")]
    assert watching(rows, "similar-readers").recommend("me")[0][::2] == ("find", "Readers of niche also read this")


def one_broad_topic():
    titles = {"read": "volcano erupts", "last": "tennis final", "alike": "volcano calms", "stray": "budget passes"}
    titles |= {word: word for word in ("chips", "metro", "floods")}
    return pl.DataFrame({"id": list(titles), "title": list(titles.values()), "topic": [0, 0, 0, 0, 1, 2, 3]})


def test_a_topic_is_illustrated_only_by_an_article_that_is_like_the_suggestion():
    feed = watching([("me", "read", 0), ("me", "last", 1)], "interests", one_broad_topic())
    assert {item: reason for item, _, reason in feed.recommend("me") if item in ("alike", "stray")} == {
        "alike": "On a topic that you follow, like “volcano erupts”",
        "stray": "On a topic that you read about",
    }


def test_a_liked_article_is_named_only_for_one_that_is_like_it():
    feed = watching([], articles=one_broad_topic())
    feed.observe("me", "read", NOW, kind="like")
    reasons = {item: reason for item, _, reason in feed.recommend("me")}
    assert {item for item, reason in reasons.items() if "volcano erupts" in reason} == {"alike"}


def test_two_reports_are_not_wide_coverage():
    feed = watching([], "story-heat", pl.DataFrame({"id": range(9), "story": [0, 0, 0, 1, 1, 2, 3, 4, 5]}))
    assert {item // 3 for item, _, reason in feed.recommend("me") if "wide coverage" in reason} == {0}


def test_an_article_that_is_reworded_between_two_lists_is_ranked_by_its_new_words():
    reworded = pl.DataFrame({"id": ["sport0", "money0"], "title": ["volcano erupts", "volcano calms"]})
    asked, unasked = (watching([("me", "sport0", 0)], articles=newsroom(topics=False)) for _ in range(2))
    asked.recommend("me")
    for feed in (asked, unasked):
        feed.add_articles(reworded)
    assert asked.recommend("me") == unasked.recommend("me")
    assert asked.recommend("me")[0].item == "money0"
