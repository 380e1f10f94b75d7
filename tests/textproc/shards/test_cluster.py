import json
import operator
import socket
import threading
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

from clustering import passes
from tests.planted import planted_articles
from textproc import TextSettings, Vocabulary, count_terms
from textproc.errors import DaskError
from textproc.shards import cluster as module
from textproc.shards.workers import LocalWorkers, open_workers

distributed = pytest.importorskip("distributed")

BATCHES = [["球队赢得比赛", "banks cut rates"], ["银行下调利率"], ["球队输掉比赛", "a bank"], ["利率不变"]]


@pytest.fixture(scope="module")
def cluster():
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        yield cluster


def vectors(counts):
    return np.vstack([shard.toarray() for shard in counts.keep(Vocabulary.fit(counts, TextSettings()).weigh)])


def kill_holder(cluster, shards):
    """Kill the process of the worker that holds the first shard. Its nanny starts another."""
    with distributed.Client(cluster, set_as_default=False) as client:
        [(holder, *_)] = client.who_has(shards.handles[:1]).values()
    [nanny] = [nanny for nanny in cluster.workers.values() if nanny.worker_address == holder]
    nanny.process.process._process.kill()


def test_an_argument_that_cannot_travel_fails_at_once(cluster):
    with open_workers(cluster.scheduler_address) as workers, pytest.raises(TypeError, match="pickle"):
        list(workers.map(operator.add, [1], threading.Lock()))


def test_the_result_is_the_local_one_though_a_worker_is_killed(cluster):
    expected = vectors(LocalWorkers().keep(count_terms, BATCHES, TextSettings()))
    with open_workers(cluster.scheduler_address) as workers:
        counts = workers.keep(count_terms, BATCHES, TextSettings())
        kill_holder(cluster, counts)
        np.testing.assert_array_equal(vectors(counts), expected)


def test_vectorize_writes_the_same_files_on_a_cluster(cluster, cli, tmp_path):
    lines = [json.dumps({"text": text}) + "\n" for batch in BATCHES for text in batch]
    (tmp_path / "articles.jsonl").write_text("".join(lines))
    cli("vectorize", "articles.jsonl", "--out", "here")
    cli("vectorize", "articles.jsonl", "--out", "there", "--scheduler", cluster.scheduler_address)
    for name in ("matrix.npz", "terms.txt", "ids.txt"):
        assert (tmp_path / "there" / name).read_bytes() == (tmp_path / "here" / name).read_bytes()


def test_halves_own_arguments_and_errors_travel_as_they_do_locally(cluster):
    received = []
    with open_workers(cluster.scheduler_address) as workers:
        kept = workers.keep(divmod, [7, 9], 4, receive=received.append)
        assert (list(kept.map(operator.add, each=[10, 20])), received) == ([11, 22], [3, 1])
        with pytest.raises(ZeroDivisionError):
            kept.keep(operator.truediv, 0)


def test_a_path_that_workers_cannot_see_is_named(cluster, tmp_path):
    with (
        open_workers(cluster.scheduler_address) as workers,
        pytest.raises(DaskError, match=r"can't see .*elsewhere"),
    ):
        workers.check_visible([tmp_path, tmp_path / "elsewhere"])


def test_a_workers_outdated_copy_of_an_input_is_refused(cluster, tmp_path, monkeypatch):
    theirs, ours = tmp_path / "articles.jsonl", tmp_path / "newer.jsonl"
    theirs.write_text("{}\n")
    ours.write_text("{}\n{}\n")
    with open_workers(cluster.scheduler_address) as workers:
        workers.check_visible([theirs])
        monkeypatch.setattr(module, "Path", Mock(side_effect=lambda _: ours, resolve=Path.resolve))  # here alone
        with pytest.raises(DaskError, match=r"another version of .*articles.jsonl"):
            workers.check_visible([theirs])


def test_a_worker_with_another_version_is_named(cluster, monkeypatch, tmp_path):
    (tmp_path / "newsloom-99.dist-info").mkdir()
    (tmp_path / "newsloom-99.dist-info" / "METADATA").write_text("Name: newsloom\nVersion: 99\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(DaskError, match="Install newsloom 99 there"), open_workers(cluster.scheduler_address):
        pass


def test_a_worker_with_another_version_than_the_first_check_saw_does_no_work(cluster, monkeypatch):
    monkeypatch.setattr(module.ClusterWorkers, "check_versions", lambda self: None)  # as if it had joined later
    monkeypatch.setattr(module, "_installed", lambda: module._loaded() | {"numpy": "99"})
    with open_workers(cluster.scheduler_address) as workers, pytest.raises(DaskError, match=r"numpy .* with 99"):
        list(workers.map(abs, [-1]))


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(module, "CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(DaskError, match=address), open_workers(address):
            pass


def test_topics_are_the_local_ones_though_a_worker_is_killed_between_passes(cluster, cli, tmp_path, monkeypatch):
    lines = [json.dumps({"text": article.text}) + "\n" for article in planted_articles(90)]
    (tmp_path / "articles.jsonl").write_text("".join(lines))
    monkeypatch.setattr("newsloom.jobs.corpus.sizing.SHORT_JOB_ROWS", 20)
    command = ("cluster", "articles.jsonl", "-k", 5, "--seeding", "k-means++", "--out")
    cli(*command, "here.csv")
    one_pass, shards_by_pass = passes.assign, []

    def lose_a_worker_after_the_first(vectors, *arguments):
        shards_by_pass.append(len(vectors.shards))
        if len(shards_by_pass) == 2:
            kill_holder(cluster, vectors.shards)
        return one_pass(vectors, *arguments)

    monkeypatch.setattr(passes, "assign", lose_a_worker_after_the_first)
    cli(*command, "there.csv", "--scheduler", cluster.scheduler_address)
    assert shards_by_pass[1] > 2
    assert (tmp_path / "there.csv").read_bytes() == (tmp_path / "here.csv").read_bytes()


def test_a_scheduler_that_goes_away_is_named(monkeypatch):
    monkeypatch.setattr(module, "CONNECT_SECONDS", 0.5)
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}

    def lose_the_scheduler(cluster):
        with open_workers(cluster.scheduler_address) as workers:
            kept = workers.keep(abs, [-1, -2])
            cluster.close()
            list(kept)

    with (
        distributed.LocalCluster(n_workers=1, processes=False, **loopback) as cluster,
        pytest.raises(DaskError, match="was lost"),
    ):
        lose_the_scheduler(cluster)
