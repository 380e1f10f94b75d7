from datetime import datetime
from unittest.mock import Mock

import polars as pl
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from newsloom.errors import UsageError
from newsloom.jobs import nearest
from newsloom.jobs.index import index
from newsloom.jobs.search import related, search
from newsloom.jobs.text_settings import keep_text_settings
from newsstore import saving
from newsstore.records import Article
from newsstore.selection import Selection
from textproc import TextSettings

LAUNCH = "清华大学的研究团队发布了一款人工智能芯片，"
LAUNCH += "功耗只有上一代的三分之一，明年将在两家工厂投入量产，首批用于自动驾驶汽车。"
ARTICLES = [
    Article(id="launch", title="新芯片问世", text=LAUNCH, site="a.example", published=datetime(2024, 5, 1)),
    Article(id="copy", title="转载", text=LAUNCH, site="b.example", published=datetime(2024, 5, 2)),
    Article(id="factory", title="工廠擴建", text="這家工廠將量產人工智能芯片，訂單來自清華。", site="b.example"),
    Article(id="car", title="车市", text="汽车销量回升，功耗下降，人民币汇率平稳，沪指涨1%。"),
    Article(id="jets", title="Jets", text="Two economies ordered the F-16; nobody's buying C++ books."),
    Article(id="empty"),
]


def fill(store):
    with store.writing() as db:
        saving.save(db, ARTICLES)
    index(store)
    return store


def ids(hits):
    return [hit.article.id for hit in hits]


def test_a_query_finds_the_articles_that_hold_all_its_words(any_store):
    fill(any_store)
    expected = {
        "清华": {"launch", "factory"},
        "清華大學": {"launch"},
        "智能": {"launch", "factory"},
        "工厂的订单": {"factory"},
        "人民": {"car"},
        "汇": {"car"},
        "沪指": {"car"},
        "an ECONOMY in order": {"jets"},
        "F-16": {"jets"},
        "nobody's c++": {"jets"},
        "芯片 汇率": set(),
        "芯片 OR 汇率": set(),
    }
    assert {query: set(ids(search(any_store, query))) for query in expected} == expected


def test_a_title_ranks_first_and_pages_follow_one_another(any_store):
    ranked = ids(search(fill(any_store), "芯片"))
    assert ranked[0] == "launch"
    assert ids(search(any_store, "芯片", limit=1, offset=1)) == ranked[1:2]


def test_filters_apply_before_the_limit(any_store):
    selection = Selection(until=datetime(2024, 6, 1), sites=("b.example",))
    assert ids(search(fill(any_store), "芯片", selection, limit=1)) == ["copy"]


def test_the_original_stands_for_its_reprints_unless_only_they_match(any_store):
    reprint = Article(id="louder", title="功耗！功耗！转载", text=LAUNCH, published=datetime(2024, 5, 3))
    with any_store.writing() as db:
        saving.save(db, [*ARTICLES, reprint])
    index(any_store)
    pages = [ids(search(any_store, "功耗", limit=1, offset=offset)) for offset in range(3)]
    assert pages == [["launch"], ["car"], []]
    assert ids(search(any_store, "转载")) == ["copy"]
    later = Selection(since=datetime(2024, 5, 2))
    assert ids(search(any_store, "自动驾驶", later)) == ids(related(any_store, "factory", later)) == ["copy"]
    assert ids(related(any_store, "louder", later)) == ["factory", "car"]


def test_pages_with_a_notice_for_a_body_are_related_by_their_titles(store):
    titles = ["武汉长江洪峰过境堤坝安全", "华为深圳发布新款芯片手机", "洪峰通过武汉长江堤坝无恙"]
    with store.writing() as db:
        saving.save(db, [Article(id=str(n), title=title, text="扫码下载客户端") for n, title in enumerate(titles)])
    index(store)
    assert ids(related(store, "0")) == ["2"]


def test_no_query_is_an_error(any_store):
    fill(any_store)

    @settings(suppress_health_check=[HealthCheck.too_slow], max_examples=30)
    @given(st.text(st.characters()) | st.text("\"'*:^()&|!<->\\ 芯a_"))
    @example('芯片" NEAR( * title:')
    @example("芯片" * 2000)
    def check(query):
        assert set(ids(search(any_store, query))) <= {article.id for article in ARTICLES}

    check()


def test_related_articles_come_nearest_first_without_reprints(any_store):
    fill(any_store)
    assert ids(related(any_store, "launch")) == ids(related(any_store, "copy")) == ["factory", "car"]
    assert ids(related(any_store, "factory")) == ["launch"]
    assert related(any_store, "empty") == related(any_store, "jets") == []
    with pytest.raises(UsageError, match="No article has the id"):
        related(any_store, "unknown")


def test_a_related_list_is_remembered_until_the_store_changes(any_store, monkeypatch):
    fill(any_store)
    monkeypatch.setattr(nearest, "nearest", ranking := Mock(wraps=nearest.nearest))
    assert ids(related(any_store, "factory")) == ids(related(any_store, "factory")) == ["launch"]
    assert ranking.call_count == 1
    with any_store.writing() as db:
        saving.withdraw(db, 1)
    related(any_store, "factory")
    index(any_store)
    assert ids(related(any_store, "factory")) == ["copy"]
    with any_store.writing() as db:
        saving.save(db, [Article(id="plant", title="工厂扩建", text="工厂扩建之后，订单增加。")])
    assert ids(related(any_store, "factory")) == ["copy"]
    index(any_store)
    assert sorted(ids(related(any_store, "factory"))) == ["copy", "plant"]
    keep_text_settings(any_store, TextSettings(stop_words=("工厂", "扩建", "订单")))
    assert ids(related(any_store, "factory")) == ["copy"]


def test_the_commands_index_first_and_mark_the_match(store, cli):
    with store.writing() as db:
        saving.save(db, ARTICLES)
    assert "【人民】币" in cli("search", "人民").out
    assert "No article holds" in cli("search", "火星").err
    assert cli("related", "launch", "-n", 1, "--out", "near.csv").status == 0
    assert pl.read_csv("near.csv")["id"].to_list() == ["factory"]


def test_both_databases_rank_by_bm25(any_store):
    # In articles of one length, BM25 is idf x 2.2 x uses / (uses + 1.2). Of the twelve, three hold the word.
    texts = {"thrice": "台风，台风，台风，天气", "once": "台风，海边，渔船，天气", "twice": "台风，海边，台风，天气"}
    texts |= {f"other{number}": "晴天，海边，渔船，天气" for number in range(9)}
    with any_store.writing() as db:
        saving.save(db, [Article(id=id, text=text) for id, text in texts.items()])
    index(any_store)
    hits = search(any_store, "台风")
    assert ids(hits) == ["thrice", "twice", "once"]
    assert [hit.score / hits[-1].score for hit in hits] == pytest.approx([6.6 / 4.2, 4.4 / 3.2, 1])
