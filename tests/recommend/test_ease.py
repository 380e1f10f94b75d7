import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import recommend
from recommend import Ease, Popular, RecommendError
from recommend.ease import (
    LIKING_POWER,
    POPULARITY_DISCOUNT,
    PRIOR_POWER,
    PRIOR_WEIGHT,
    RECENCY,
    RECENT_LIKINGS,
)
from recommend.head import BYTES_PER_PAIR, LEAST_READERS, READER_DISCOUNT
from recommend.regression import RUN, RUNS_WEIGHT
from tests.recommend.contract import READER, Contract, items, two_camps
from tests.recommend.tables import ITEMS, READERS, frame, of_reader, tables


def memory_for(size):
    return (size + 0.5) ** 2 * BYTES_PER_PAIR / 1e6


class TestOnRatings(Contract):
    rated = True

    def make(self):
        return Ease()


class TestOnClicksWithATail(Contract):
    def make(self):
        return Ease(memory_mb=memory_for(10))


class TestPopular(Contract):
    personal = False

    def make(self):
        return Popular()


def plain_terms(table, timed, ridge):
    """By reader, item liked and item scored: one ridge regression for each item, on all the others."""
    liked = [[(item, rating) for item, rating in of_reader(table, user).items() if rating > 2.5] for user in READERS]
    tastes = [[(item, ((rating - 2.5) / 2.5) ** LIKING_POWER) for item, rating in own] for own in liked]
    histories = [[(item, taste * len(own) ** (-READER_DISCOUNT / 2)) for item, taste in own] for own in tastes]
    rows = [(1, own) for own in histories]
    if timed:
        ends = range(1, len(ITEMS) + RUN)
        rows += [(RUNS_WEIGHT / RUN, own[max(0, end - RUN) : end]) for own in histories for end in ends]
    X = np.array([[share**0.5 * dict(row).get(item, 0) for item in ITEMS] for share, row in rows])
    X /= np.sqrt(np.mean([value**2 for own in histories for _, value in own]))
    weights = np.zeros((len(ITEMS), len(ITEMS)))
    for item in ITEMS:
        others, likers = np.delete(X, item, axis=1), sum(item in dict(own) for own in liked)
        fitted = np.linalg.solve(others.T @ others + np.diag(ridge + (others**2).sum(axis=0)), others.T @ X[:, item])
        weights[np.array(ITEMS) != item, item] = fitted * max(likers, 1) ** -POPULARITY_DISCOUNT
    terms = np.zeros((len(READERS), len(ITEMS), len(ITEMS)))
    for user, own in enumerate(tastes):
        for age, (item, taste) in enumerate(reversed(own)):
            terms[user, item] = taste * (1 + timed * RECENCY * np.exp(-age / RECENT_LIKINGS)) * weights[item]
    return terms


def plain_prior(table, item):
    likers = [sum(table.get((user, other), 0) > 2.5 for user in READERS) for other in ITEMS]
    rare = sum(count for count in likers if count < LEAST_READERS) / sum(likers)
    share = likers[item] / len({user for user, _ in table})
    return PRIOR_WEIGHT * rare**PRIOR_POWER * share if likers[item] >= LEAST_READERS else 0


@given(tables, st.booleans())
def test_scores_and_reasons_equal_a_plain_regression(table, timed):
    table[0, 0] = 5
    events = frame(table).with_row_index("time") if timed else frame(table)
    model, expected = Ease(ridge=2).fit(events), plain_terms(table, timed, ridge=2)
    for user in {user for user, _ in table}:
        found = {item: (score, reason) for item, score, reason in model.recommend(user)}
        for item in (item for item in ITEMS if (user, item) not in table):
            terms, (score, reason) = expected[user, :, item], found.get(item, (0, ""))
            prior = plain_prior(table, item)
            assert score == pytest.approx(max(terms.sum() + prior, 0), abs=1e-5)
            if prior > max(terms.sum(), 0) + 1e-5:
                assert reason.startswith("Popular")
            elif terms.sum() > prior + 1e-5:
                named = [int(name) for name in reason.removeprefix("Because you liked ").split(" and ")]
                assert terms[named] == pytest.approx(np.sort(terms)[::-1][: len(named)], abs=1e-5)


def test_a_low_rating_is_no_liking():
    dislikes = pl.DataFrame({"user": 200, "item": range(6), "rating": [1, 1, 2, 2, 1, 2], "time": 0})
    events = pl.concat([two_camps(rated=True), dislikes], how="vertical_relaxed")
    assert all(reason.startswith("Popular") for *_, reason in Ease().fit(events).recommend(200))
    assert Ease(neutral=1).fit(events).recommend(200)[0].reason.startswith("Because you liked")


def test_a_reader_of_rare_items_gets_their_neighbours_from_the_tail():
    niche = pl.DataFrame({"user": [300, 300, 301], "item": [50, 51, 50]})
    events = pl.concat([two_camps(rated=False).drop("time"), niche])
    first, second = Ease(memory_mb=memory_for(24)).fit(events).recommend(301, n=2)
    assert (first.item, first.reason) == (51, "Because you read 50")
    assert second.reason.startswith("Popular")
    assert first.score > second.score


def test_in_a_thin_log_a_popular_item_beats_a_chance_pairing():
    pairs = [(user, f"rare {user // 2}") for user in range(90)] + [(user, "hit") for user in range(90, 100)]
    events = pl.DataFrame([*pairs, (1, "chance")], schema=["user", "item"], orient="row")
    first, second = Ease().fit(events).recommend(0, n=2)
    assert (first.item, first.reason) == ("hit", "Popular: read by 10 readers")
    assert first.score == pytest.approx(PRIOR_WEIGHT * (91 / 101) ** PRIOR_POWER * 10 / 100)
    assert (second.item, second.reason) == ("chance", "Because you read rare 0")


def test_in_a_thin_log_a_reader_who_likes_nothing_gets_the_popular():
    table = {(user, "hit"): 5 for user in range(5)} | {(5, "rare"): 5, (6, "rare"): 1}
    assert [found.reason for found in Ease().fit(frame(table)).recommend(6)] == ["Popular: liked by 5 readers"]


def test_reasons_name_titles():
    articles = pl.DataFrame({"id": ["1"], "title": ["春耕"]})
    model = Ease().fit(pl.DataFrame({"user": [1, 1, 2], "item": [1, 2, 1]}), articles)
    assert model.recommend(2)[0].reason == "Because you read “春耕”"


def test_nothing_liked_means_nothing_to_suggest():
    assert Ease().fit(frame({(1, 1): -1, (2, 2): -2})).recommend(1) == []


def test_popular_counts_likings_and_breaks_ties_by_id():
    table = {(user, "loathed"): 1 for user in range(9)} | {(0, "z"): 5, (1, "z"): 4, (0, "b"): 5, (1, "a"): 4}
    assert Popular().fit(frame(table)).recommend(8) == [
        ("z", 2, "Popular: liked by 2 readers"),
        ("a", 1, "Popular: liked by 1 reader"),
        ("b", 1, "Popular: liked by 1 reader"),
    ]


def test_a_saved_model_keeps_its_options(tmp_path):
    Ease(only_items={5, 6, 7}, excluded=[(READER, 6)]).fit(two_camps(rated=True)).save(tmp_path / "model")
    assert sorted(items(recommend.load(tmp_path / "model").recommend(READER))) == [5, 7]
    with pytest.raises(RecommendError, match="not a Popular"):
        Popular.load(tmp_path / "model")


def test_a_damaged_model_is_refused(tmp_path):
    path = tmp_path / "model"
    Ease().fit(two_camps(rated=True)).save(path)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(RecommendError, match="not a saved model"):
        recommend.load(path)


def test_a_ridge_that_would_overflow_is_refused():
    with pytest.raises(RecommendError, match="option ridge is 1e"):
        Ease(ridge=1e39)
