from dataclasses import replace

import pytest
from sqlalchemy import Engine, event

from newsloom.jobs import deriving as job
from newsloom.jobs.index import index
from newsloom.jobs.search import search
from newsloom.jobs.stories.updating import update_stories
from newsloom.jobs.text_settings import keep_text_settings
from newsstore import saving, terms
from newsstore.records import Article
from textproc import TextSettings
from textproc import settings as text_settings
from textproc.shards import cutting

ARTICLES = [Article(id=str(n), title=f"芯片{n}", text=f"云端织机 banks {'球队' * (n % 2)}") for n in range(6)]


def save(store, articles):
    with store.writing() as db:
        saving.save(db, articles, update=True)


def found(store, query):
    return sorted(hit.article.id for hit in search(store, query))


def test_only_new_and_edited_articles_are_segmented(any_store):
    assert index(any_store) == 0
    save(any_store, ARTICLES)
    assert [index(any_store), index(any_store)] == [6, 0]
    save(any_store, [replace(ARTICLES[1], text="利率"), Article(id="new", text="利率")])
    assert index(any_store) == 2
    assert (found(any_store, "利率"), found(any_store, "球队")) == (["1", "new"], ["3", "5"])


def test_a_removed_article_leaves_the_search_index(any_store):
    save(any_store, ARTICLES)
    index(any_store)
    with any_store.writing() as db:
        saving.withdraw(db, 2)
    assert found(any_store, "球队") == ["3", "5"]


def test_frequencies_add_up_over_runs(any_store):
    for batch in (ARTICLES[:2], ARTICLES[2:]):
        save(any_store, batch)
        index(any_store)
    with any_store.reading() as db:
        assert terms.frequencies(db, ["球队", "bank", "利率"]) == (6, {"球队": 3, "bank": 6})


def test_another_dictionary_segments_everything_again_and_other_limits_nothing(store):
    save(store, ARTICLES)
    index(store)
    keep_text_settings(store, TextSettings(min_df=2))
    assert index(store) == 0
    keep_text_settings(store, TextSettings(user_words=("云端织机",)))
    assert index(store) == 6
    with store.reading() as db:
        assert terms.frequencies(db, ["云端织机", "云端"]) == (6, {"云端织机": 6})


def test_an_interrupted_run_keeps_its_finished_shards(store, monkeypatch):
    save(store, ARTICLES)
    monkeypatch.setattr(cutting, "SHARD_ARTICLES", 2)
    derive = job._derive

    def stop_at_the_last(texts, settings):
        if texts[0].number == 5:
            raise KeyboardInterrupt
        return derive(texts, settings)

    with monkeypatch.context() as patch:
        patch.setattr(job, "_derive", stop_at_the_last)
        with pytest.raises(KeyboardInterrupt):
            index(store)
    assert index(store) == 2


def test_articles_that_change_during_a_run_are_not_left_stale(store, monkeypatch):
    save(store, ARTICLES)
    derive = job._derive

    def meddle(texts, settings):
        save(store, [replace(ARTICLES[0], text="利率")])
        with store.writing() as db:
            saving.withdraw(db, 2)
        return derive(texts, settings)

    with monkeypatch.context() as patch:
        patch.setattr(job, "_derive", meddle)
        assert index(store) == 5
    assert index(store) == 1
    assert found(store, "利率") == ["0"]


def test_a_run_with_nothing_new_takes_no_more_steps_in_a_larger_store(store):
    def idle_steps(size):
        texts = ("华为" * 20 if number % 2 else f"芯片{number}" for number in range(size))  # half are reprints
        save(store, [Article(id=str(number), text=text) for number, text in enumerate(texts)])
        update_stories(store)
        steps = []

        def count(db):
            db.connection.driver_connection.set_progress_handler(lambda: steps.append(1), 1)

        event.listen(Engine, "begin", count)
        try:
            update_stories(store)
        finally:
            event.remove(Engine, "begin", count)
        return len(steps)

    assert 0 < idle_steps(60) >= idle_steps(120)


def test_each_article_is_counted_once_through_changes_of_segmenter(any_store, monkeypatch):
    save(any_store, ARTICLES)
    index(any_store)
    keep_text_settings(any_store, TextSettings(user_words=("云端织机",)))
    keep_text_settings(any_store, TextSettings())
    for version, segmented in ((text_settings.RULES_VERSION, 0), (-1, 6)):
        monkeypatch.setattr(text_settings, "RULES_VERSION", version)
        assert index(any_store) == segmented
        with any_store.reading() as db:
            assert terms.frequencies(db, ["球队"]) == (6, {"球队": 3})


def test_a_run_that_another_dictionary_has_overtaken_stores_nothing(store, monkeypatch):
    save(store, ARTICLES)
    read = job._read

    def overtaken(*arguments):
        monkeypatch.setattr(job, "_read", read)
        keep_text_settings(store, TextSettings(user_words=("云端织机",)))
        assert index(store) == 6
        return read(*arguments)

    monkeypatch.setattr(job, "_read", overtaken)
    assert index(store) == index(store) == 0
    with store.reading() as db:
        assert terms.frequencies(db, ["云端织机", "云端"]) == (6, {"云端织机": 6})
