from dataclasses import replace

import pytest

from clustering.records import Method
from newsloom.errors import UsageError
from newsloom.jobs.text_settings import keep_text_settings
from newsloom.jobs.topics.request import TopicRequest
from newsloom.jobs.topics.stored import topics_of_store, update_topics
from newsstore import articles, placed, saving, topics
from newsstore.records import Article
from newsstore.selection import Selection
from tests.planted import planted_articles, same_groups
from textproc.settings import TextSettings

PLAIN = TopicRequest()


def add(store, new, **options):
    with store.writing() as db:
        saving.save(db, new, **options)


def version(store):
    with store.reading() as db:
        fit = topics.fit(db)
    return fit and fit.version


def topic_of(store, id):
    with store.reading() as db:
        return placed.named(db, [id])[id].topic


def ids_by_site(run):
    return dict(run.articles.select("site", "cluster").iter_rows())


@pytest.fixture
def fitted(store):
    add(store, planted_articles(60))
    update_topics(store)
    return store


def test_kept_topics_are_shown_as_they_were_fitted(any_store):
    planted = planted_articles(30)
    add(any_store, [*planted, replace(planted[0], id="copy", site="other.test"), Article(id="bare", text="的")])
    first, again = (topics_of_store(any_store, replace(PLAIN, with_map=True)) for _ in range(2))
    assert same_groups(first.articles["cluster"][:30], [each.site for each in planted])
    assert (first.topics, first.candidates) == (again.topics, again.candidates)
    assert first.articles.equals(again.articles)
    assert first.points.equals(again.points)
    assert again.unassigned["id"].to_list() == ["bare"]
    assert version(any_store) == 1

    football = topic_of(any_store, "copy")
    with any_store.reading() as db:
        assert [each.size for each in topics.page(db, limit=2, offset=1)] == [10, 10]
        assert [each.id for each in topics.members(db, football, 2, offset=1)] == ["football-24", "football-21"]
    assert [(each.size, each.reprints) for each in again.topics if each.id == football] == [(10, 1)]


def test_a_few_new_or_edited_articles_are_assigned_without_a_refit(fitted):
    edited = replace(planted_articles(1, start=100)[0], id="football-0")
    add(fitted, [*planted_articles(3, start=60), edited], update=True)
    update_topics(fitted)
    assert version(fitted) == 1
    assert topic_of(fitted, "football-60") == topic_of(fitted, "football-3") != topic_of(fitted, "banking-1")
    assert topic_of(fitted, "football-0") == topic_of(fitted, "banking-1")


def test_after_growth_continuing_topics_keep_their_ids(fitted):
    before = ids_by_site(topics_of_store(fitted, PLAIN))
    add(fitted, planted_articles(25, ["medicine"], start=60))
    assert ids_by_site(topics_of_store(fitted, PLAIN)) == before | {"medicine.test": 3}
    assert version(fitted) == 2


@pytest.mark.parametrize(("subject", "fits"), [("weather", 1), ("medicine", 2)])
def test_drift_brings_a_refit_before_growth_would(store, subject, fits):
    add(store, planted_articles(150))
    update_topics(store)
    add(store, planted_articles(30, [subject], start=150))
    update_topics(store)
    assert version(store) == fits


def test_new_text_settings_bring_a_refit(fitted):
    keep_text_settings(fitted, TextSettings(stop_words=("足球",)))
    assert "足球" not in [term.term for topic in topics_of_store(fitted, PLAIN).topics for term in topic.terms]
    assert version(fitted) == 2


@pytest.mark.parametrize(
    "options", [{"method": Method(k=2)}, {"text": {"min_df": 1}}, {"selection": Selection(sites=("weather.test",))}]
)
def test_an_experiment_changes_nothing_unless_it_is_saved(fitted, options):
    assert not topics_of_store(fitted, TopicRequest(**options)).saved
    assert version(fitted) == 1
    saved = topics_of_store(fitted, TopicRequest(**options, save=True))
    kept = topics_of_store(fitted, PLAIN)
    assert {each.id for each in kept.topics} == {each.id for each in saved.topics}
    assert version(fitted) == 2


def test_a_first_run_is_kept_only_if_it_covers_the_store_and_its_k_outlasts_a_refit(store):
    add(store, planted_articles(30))
    assert not topics_of_store(store, TopicRequest(selection=Selection(match=("足球",)))).saved
    assert topics_of_store(store, TopicRequest(method=Method(k=2))).saved
    add(store, planted_articles(30, start=30))
    assert len(topics_of_store(store, PLAIN).topics) == 2
    assert version(store) == 2


def test_a_reprint_takes_the_place_of_an_original_that_is_removed(fitted):
    add(fitted, [replace(planted_articles(1)[0], id="copy")])
    update_topics(fitted)
    with fitted.writing() as db:
        saving.withdraw(db, articles.numbers_of(db, ["football-0"])["football-0"])
    assert [each.size for each in topics_of_store(fitted, PLAIN).topics] == [20, 20, 20]
    assert topic_of(fitted, "copy") == topic_of(fitted, "football-3")


def test_updating_waits_until_there_is_text(store):
    update_topics(store)
    add(store, [Article(id="bare", text="的")])
    update_topics(store)
    assert version(store) is None
    add(store, planted_articles(1))
    update_topics(store)
    assert topic_of(store, "football-0") == 0


def test_a_store_that_is_emptied_and_filled_again_is_not_held_to_its_old_k(store):
    old = planted_articles(12)
    add(store, old)
    topics_of_store(store, TopicRequest(method=Method(k=6)))
    with store.writing() as db:
        for number in articles.numbers_of(db, [each.id for each in old]).values():
            saving.withdraw(db, number)
    with pytest.raises(UsageError, match="holds no articles"):
        topics_of_store(store, PLAIN)
    add(store, planted_articles(4, ["football", "banking"], start=12))
    assert [each.size for each in topics_of_store(store, PLAIN).topics] == [2, 2]
