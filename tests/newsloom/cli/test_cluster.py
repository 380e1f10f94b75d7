import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from newsstore.records import Article
from tests.planted import SUBJECTS, planted_articles, same_groups


def write(articles, name="articles.jsonl"):
    rows = ({"id": each.id, "title": each.title, "text": each.text, "site": each.site} for each in articles)
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return name


@pytest.fixture
def rows(cli):
    def run(*arguments):
        outcome = cli("cluster", *arguments, "--out", "out.parquet")
        assert outcome.status == 0, outcome.err
        return pl.read_parquet("out.parquet")

    return run


@pytest.fixture
def corpus():
    return write(planted_articles(45))


def test_every_article_gets_a_row_and_no_store_is_made(rows):
    planted = planted_articles(30) + planted_articles(5, ["weather"], start=30)
    found = rows(write([*planted, replace(planted[0], id="007", site="copy.test"), Article(id="bare", text="……")]))
    assert found.columns[:3] == ["id", "cluster", "similarity"]
    assert same_groups(found["cluster"][:35], [each.site for each in planted])
    assert found["cluster"][34] == 0, "topics are numbered from the largest"
    assert set(found["label"][34].split(" · ")) < set(SUBJECTS["weather"].split())
    assert found.row(35)[:3] == ("007", *found.row(0)[1:3])
    assert found.row(36)[:4] == ("bare", None, None, None)
    assert not Path("newsloom.db").exists()


def test_the_dumps_carry_terms_and_members(cli, corpus):
    for report in ("topics.json", "topics.txt"):
        outcome = cli("cluster", corpus, "--terms", 4, "--report", report)
    dump, text = json.loads(Path("topics.json").read_bytes()), Path("topics.txt").read_text(encoding="utf-8")
    assert max(dump["candidates"], key=lambda each: each["modularity"])["k"] == len(dump["topics"]) == 3
    for topic in dump["topics"]:
        similarities = [member["similarity"] for member in topic["members"]]
        assert len(topic["terms"]) == len(topic["centroid"]) == 4
        assert similarities == sorted(similarities, reverse=True)
        assert topic["coherence"] == pytest.approx(np.mean(similarities), abs=1e-4)
        assert topic["typical"][0] == topic["members"][0]["id"]
        assert topic["nearest"] in {0, 1, 2} - {topic["id"]}
        assert f"Topic {topic['id']}: {topic['label']}\n" in text
        assert all(f"  {member['id']}  " in text for member in topic["members"])
        assert topic["label"] in outcome.out


def test_the_json_dump_says_how_to_repeat_the_run(cli, corpus):
    Path("stop.txt").write_text("足球\n", encoding="utf-8")
    cli("import", corpus)
    first = cli("cluster", "-k", 3, "--seed", 7, "--stop-words", "stop.txt")
    assert "keeps these, and this run's options" in first.err
    cli("cluster", "--report", "kept.json")
    dump = json.loads(Path("kept.json").read_bytes())
    assert (dump["seed"], dump["method"]["k"], dump["text"]["stop_words"]) == (7, 3, ["足球"])


def test_a_title_cannot_command_the_terminal(cli):
    corpus = write(replace(each, title="\x1b[2J\n[bold]" + each.title) for each in planted_articles(9))
    outcome = cli("cluster", corpus, "-k", 3, "--report", "topics.txt")
    assert "[bold]" in outcome.out
    assert "\x1b" not in outcome.out + Path("topics.txt").read_text(encoding="utf-8")


def test_starting_centroids_come_from_words_or_a_report(cli, rows, corpus):
    words = [{"centroid": {word: 1}} for word in ("颱風", "足球", "银行")]
    Path("start.json").write_text(json.dumps({"topics": words}), encoding="utf-8")
    assert rows(corpus, "--centroids", "start.json", "--report", "topics.json")["cluster"].to_list() == [1, 2, 0] * 15
    assert rows(corpus, "--centroids", "topics.json")["cluster"].to_list() == [1, 2, 0] * 15


def test_a_folder_of_vectors_gives_what_its_files_do(cli, rows, corpus):
    cli("vectorize", corpus, "--out", "vectors")
    assert rows("vectors", "-k", 4).equals(rows(corpus, "-k", 4))


def test_a_dask_cluster_gives_what_this_machine_does(rows, corpus, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("newsloom.jobs.corpus.sizing.SHORT_JOB_ROWS", 10)
    with distributed.LocalCluster(
        n_workers=2, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        assert rows(corpus, "-k", 5, "--scheduler", cluster.scheduler_address).equals(rows(corpus, "-k", 5))


@pytest.mark.parametrize("count", [1, 2, 3])
def test_the_smallest_corpora_get_a_report(rows, count):
    assert rows(write(planted_articles(count)), "--report", "topics.html")["cluster"].null_count() == 0


def test_articles_too_alike_for_k_make_fewer_topics(cli):
    corpus = write(Article(id=str(number), text=("足球", "银行")[number % 2]) for number in range(6))
    outcome = cli("cluster", corpus, "-k", 3, "--report", "topics.html")
    assert "too alike to fill 3 topics, and make 2" in outcome.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-k", 46], "(45). Lower k"),
        (["-k", 0], "from 1 up"),
        (["--min-df", 99], "Pruning leaves no terms"),
        (["--save"], "Import them first"),
        (["--report", "topics.pdf"], ".html"),
        (["--out", "articles.jsonl"], "articles.jsonl"),
        (["--centroids", "articles.jsonl"], "holds no centroids"),
        (["--centroids", "absent.npy"], "absent.npy"),
    ],
)
def test_a_mistake_gets_one_line(cli, corpus, options, message):
    outcome = cli("cluster", corpus, *options)
    assert outcome.status == 1
    assert message in outcome.err
    assert outcome.err.count("\n") == 1
