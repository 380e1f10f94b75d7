import json
from datetime import datetime
from pathlib import Path
from unittest.mock import patch

import numpy as np
import polars as pl
import pytest
from scipy import sparse

from newsloom.errors import UsageError
from newsloom.jobs.corpus import checkpoints, files, open_corpus, sizing
from newsloom.jobs.importing import articles_in
from newsloom.jobs.text_settings import kept_text_settings
from newsstore import saving
from newsstore.selection import Selection
from textproc import TextSettings

REPORT = "受冷空气影响，北方多地迎来入冬以来的第一场降雪，高速公路一度封闭，气象部门提醒市民注意保暖。"
TEXTS = [REPORT, "球队赢得比赛", "", "银行下调利率", REPORT, "云端织机上市"]


@pytest.fixture
def path(tmp_path, monkeypatch):
    """Six articles in three shards. The first is a reprint of the fifth, which came out earlier."""
    monkeypatch.setattr(sizing, "SHORT_JOB_ROWS", 2)
    rows = [
        {"id": f"0{n}", "title": "快讯", "text": text, "published": f"2024-05-{9 - n:02}"}
        for n, text in enumerate(TEXTS)
    ]
    (path := tmp_path / "articles.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def filled(store, path):
    with store.writing() as db:
        saving.save(db, articles_in([path]))
    return store


def matrix(corpus):
    return sparse.vstack(list(corpus.vectorize().shards)).toarray()


def test_files_and_a_store_give_the_same_corpus(path, any_store):
    with any_store.writing() as db:
        saving.save(db, articles_in([path]))
    from_files, stored = open_corpus([path], keep_text=True), open_corpus(any_store)
    assert from_files.sizes == stored.sizes == [2, 2, 2]
    assert from_files.articles.drop("number").equals(stored.articles.drop("number"))
    np.testing.assert_array_equal(matrix(from_files), matrix(stored))
    for corpus in (from_files, stored):
        assert corpus.originals.tolist() == [4, 1, 2, 3, 4, 5]
        assert corpus.text_of([5, 1, 5]) == [TEXTS[5], TEXTS[1], TEXTS[5]]


@pytest.mark.parametrize("writer", ["ndjson", "parquet", "csv"])
def test_boilerplate_is_the_same_in_a_store_and_in_files_however_divided(store, tmp_path, monkeypatch, writer):
    monkeypatch.setattr(sizing, "SHORT_JOB_ROWS", 6)
    monkeypatch.setattr(sizing, "SHORT_JOB_SHARDS", 1)
    monkeypatch.setattr(sizing, "LONG_JOB_ROWS", 12)
    footers = ["欢迎订阅晚报"] * 3 + ["扫码下载软件"] * 5 + ["欢迎订阅晚报"] * 5 + [""] * 7
    texts = [f"alpha{n} beta{n} gamma{n}。{footer}" for n, footer in enumerate(footers)]
    paths = [tmp_path / f"{name}.{writer}" for name in "ab"]
    for path, part in zip(paths, (texts[:4], texts[4:]), strict=True):
        getattr(pl.DataFrame({"text": part}), f"write_{writer}")(path)
    with store.writing() as db:
        saving.save(db, articles_in(paths))
    from_files, stored = open_corpus(paths), open_corpus(store)
    assert from_files.sizes == stored.sizes == [6, 12, 2]
    np.testing.assert_array_equal(matrix(from_files), matrix(stored))


def test_filters_select_and_say_when_nothing_is_left(path, filled):
    for source in ([path], filled):
        corpus = open_corpus(source, Selection(since=datetime(2024, 5, 8)))
        assert (corpus.articles["id"].to_list(), corpus.sizes, corpus.originals.tolist()) == (["00", "01"], [2], [0, 1])
        with pytest.raises(UsageError, match="the newest is from 2024-05-09"):
            open_corpus(source, Selection(since=datetime(2025, 1, 1)))


def test_an_experiment_with_a_dictionary_leaves_the_store_as_it_was(filled):
    assert "云端织机" in open_corpus(filled, text={"user_words": ("云端织机",)}).vectorize().vocabulary.words
    assert "云端织机" not in open_corpus(filled).vectorize().vocabulary.words


def test_a_long_run_on_files_resumes_from_its_checkpoints(path, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(sizing, "SHORT_JOB_SHARDS", 0)
    monkeypatch.setattr(sizing, "LONG_JOB_ROWS", 2)
    corpus = open_corpus([path])
    whole, expected = path.read_text(), matrix(corpus)
    corpus.finish()
    path.write_text(whole + "cut short\n")
    with pytest.raises(ValueError, match="line 7"):
        open_corpus([path])
    path.write_text(whole)
    monkeypatch.setattr(checkpoints, "segment", lambda *_: pytest.fail("segmented twice"))
    np.testing.assert_array_equal(matrix(open_corpus([path])), expected)


@pytest.mark.parametrize(
    ("command", "late_step"),
    [
        (["vectorize", "--out", "vectors"], "vectorize.write_folder"),
        (["cluster", "-k", 2], "topics.files.describe"),
        (["stories"], "stories.grouping.group"),
    ],
)
def test_a_run_that_is_interrupted_late_segments_nothing_again(path, cli, tmp_path, monkeypatch, command, late_step):
    monkeypatch.setattr(checkpoints, "user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(sizing, "SHORT_JOB_SHARDS", 1)
    with patch(f"newsloom.jobs.{late_step}", side_effect=KeyboardInterrupt):
        assert cli(*command, path).status == 130
    with patch.object(files, "segment", wraps=files.segment) as uncached, patch.object(checkpoints, "segment") as cut:
        assert cli(*command, path).status == 0
    assert not cut.called
    assert sum(len(call.args[0]) for call in uncached.call_args_list) == len(path.read_text().splitlines())  # titles
    assert not list((tmp_path / "cache").rglob("*.arrow"))


def test_vectorize_writes_what_scipy_and_a_corpus_open(path, cli):
    cli("vectorize", path, "--out", "vectors")
    outcome = cli("vectorize", path, "--out", "vectors", "--term-weighting", "tf", "--norm", "none")
    counts = sparse.load_npz("vectors/matrix.npz")
    terms = Path("vectors/terms.txt").read_text(encoding="utf-8").splitlines()
    assert Path("vectors/ids.txt").read_text().splitlines() == ["00", "01", "02", "03", "04", "05"]
    assert {terms[column]: counts[1, column] for column in counts[1].indices} == {"球队": 1, "赢得": 1, "比赛": 1}
    assert "rows are empty: 1" in outcome.err
    np.testing.assert_allclose(
        matrix(open_corpus([Path("vectors")])), matrix(open_corpus([path], text={"weighting": "tf"}))
    )


def test_a_damaged_folder_of_vectors_is_refused(path, cli):
    cli("vectorize", path, "--out", "vectors")
    Path("vectors/matrix.npz").write_bytes(b"PK")
    with pytest.raises(UsageError, match="Run that again"):
        open_corpus([Path("vectors")])


def test_vectorize_spares_the_users_own_files(path, cli):
    Path("terms.txt").write_text("mine")
    assert cli("vectorize", path, "--out", ".").status == 1
    assert Path("terms.txt").read_text() == "mine"


def test_text_options_are_kept_only_with_save(filled, cli):
    Path("stop.txt").write_text("球队\n\n比赛\n", encoding="utf-8-sig")
    options = ("vectorize", "--out", "vectors", "--stop-words", "stop.txt", "--max-df", "80%", "--norm", "l1")
    for save, expected in (((), TextSettings()), (("--save",), TextSettings(stop_words=("球队", "比赛"), max_df=0.8))):
        assert cli(*options, *save).status == 0
        with filled.reading() as db:
            assert kept_text_settings(db) == expected


@pytest.mark.parametrize(("options", "mend"), [(("--max-df", 90), "90%"), (("--min-df", 7), "Lower --min-df")])
def test_bad_limits_get_one_line_and_write_nothing(path, cli, options, mend):
    outcome = cli("vectorize", path, "--out", "vectors", *options)
    assert (outcome.status, mend in outcome.err.splitlines()[-1], Path("vectors").exists()) == (1, True, False)
