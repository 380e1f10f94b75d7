import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from tests.recommend.contract import ITEMS_IN_CAMP, READER, two_camps

BOOKS = "A,1,5\nA,2,3\nA,3,2\nB,1,3\nB,2,4\nC,2,2\nC,3,5\n"


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


@pytest.fixture
def ratings():
    two_camps(rated=True).write_csv("ratings.csv")
    return "ratings.csv"


@pytest.fixture
def clicks():
    two_camps(rated=False).write_csv("clicks.csv")
    return "clicks.csv"


@pytest.fixture
def titles():
    return write("titles.csv", "id,title\n" + "".join(f"{item},第{item}篇\n" for item in range(2 * ITEMS_IN_CAMP)))


@pytest.fixture
def rows(cli):
    def run(*arguments, command="recommend"):
        outcome = cli(command, *arguments, "--out", "rows.parquet")
        assert outcome.status == 0, outcome.err
        return pl.read_parquet("rows.parquet")

    return run


@pytest.mark.parametrize("events", ["ratings", "clicks"])
@pytest.mark.parametrize("stored", [False, True])
def test_the_default_suggests_unseen_items_of_the_readers_camp(cli, rows, titles, request, events, stored):
    source = [request.getfixturevalue(events), "--articles", titles]
    if stored:
        assert cli("import", titles).status == cli("import", "--events", source[0]).status == 0
    found = rows(*([] if stored else source), "--user", READER, "-n", 3)
    assert found.columns[:5] == ["user", "item", "score", "reason", "title"]
    assert [4 <= int(item) < ITEMS_IN_CAMP for item in found["item"]] == [True] * 3
    assert found["title"].to_list() == [f"第{item}篇" for item in found["item"]]
    assert found["reason"][0].startswith("Because you liked “第") == (events == "ratings")


def test_an_option_chooses_the_model_that_has_it(cli):
    outcome = cli("recommend", write("books", BOOKS), "--user", "C", "--weighting", "none", "--format", "mahout")
    assert outcome.out == "C\t[1:5.25]\n"


def test_mahouts_job_from_its_files(cli):
    events = write("preferences.tsv", "# Clicks of last week\n1\t10\n1\t11\n2\t12\n2\t13\n3\t14\n")
    files = {
        "--similarities": write("similar.tsv", "10\t12\t0.5\n11\t12\t0.25\n10\t13\t0.125\n10\t14\t1\n"),
        "--users": write("users.txt", "1\n2\n"),
        "--items": write("items.txt", "10\n11\n12\n13\n"),
        "--exclude": write("filter.csv", "2,11\n"),
    }
    outcome = cli(
        "recommend", events, *(part for pair in files.items() for part in pair), "--format", "mahout", "--out", "part"
    )
    assert outcome.status == 0, outcome.err
    assert Path("part").read_text() == "1\t[12:0.75,13:0.125]\n2\t[10:0.625]\n"


@pytest.mark.parametrize(("read", "other"), [("1", "2"), ("floods", "dams")])
def test_no_line_of_similarities_is_taken_for_a_header(cli, read, other):
    events, similar = write("clicks", f"user,item\n7,{read}\n"), write("similar", f"{read},{other},3\n{read},9,0.5\n")
    outcome = cli("recommend", events, "--all", "--similarities", similar, "--format", "mahout")
    assert outcome.out == f"7\t[{other}:3.0,9:0.5]\n"


def test_an_unknown_reader_is_told_so(cli, ratings):
    outcome = cli("recommend", ratings, "--user", "nobody")
    assert "no events of the reader 'nobody'" in outcome.err
    assert outcome.out.count("Popular: liked by") == 10


def test_a_cluster_gives_the_rows_of_a_local_run(cli, rows, ratings, clicks, monkeypatch):
    from distributed import LocalCluster

    assert cli("import", "--events", clicks).status == 0
    monkeypatch.setattr("newsloom.jobs.recommend.lists.READERS_PER_SHARD", 7)
    with LocalCluster(
        n_workers=2, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        for source in ([ratings], [ratings, "--model", "slope-one"], [clicks], []):
            local = rows(*source, "--all")
            assert local["user"].n_unique() == 41
            assert rows(*source, "--all", "--scheduler", cluster.scheduler_address).equals(local)


def test_a_small_job_loads_nothing_that_is_slow_to_start(ratings):
    command = [sys.executable, "-X", "importtime", "-m", "newsloom", "recommend", ratings, "--user", "1"]
    report = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert loaded & {"numpy", "numba", "pandas", "scipy", "sqlalchemy"} == {"numpy"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("recommend ratings.csv", "either --user ID or --all"),
        ("recommend absent.csv --all", "absent.csv"),
        ("recommend bad.csv --all", "line 3: the rating 'inf' is not a finite number"),
        ("recommend clicks.csv --all --model slope-one", "Use the model ease"),
        ("recommend ratings.csv --all --model svd", "Choose from ease, item-based"),
        ("recommend ratings.csv --all --model ease --weighting none", "use slope-one"),
        ("recommend ratings.csv --all --similarity jaccard", "tanimoto"),
        ("recommend ratings.csv --all --out ratings.csv", "one of the inputs"),
        ("recommend ratings.csv --all --format mahout --out ratings.csv", "one of the inputs"),
        ("recommend commas.tsv --all --format mahout", "no way to write the id 'b,c'"),
        ("recommend --all --table ratings", "needs a database"),
        ("recommend --all", "no readers yet"),
        ("evaluate", "no events"),
        ("evaluate ratings.csv --test-days 2", "clicks with times"),
    ],
)
@pytest.mark.usefixtures("ratings", "clicks", "store")
def test_a_mistake_gets_one_line(cli, arguments, message):
    write("bad.csv", "user,item,rating\n1,1,5\n1,2,inf\n")
    write("commas.tsv", "user\titem\n1\ta\n1\tb,c\n2\ta\n")
    outcome = cli(*arguments.split())
    assert (outcome.status, outcome.out) == (1, "")
    assert message in outcome.err.splitlines()[-1]


def test_evaluate_compares_rating_models_with_popularity(rows, ratings):
    pl.read_csv(ratings).drop("time").write_csv(ratings)
    figures = rows(ratings, command="evaluate").rows_by_key("model", named=True, unique=True)
    assert list(figures) == ["ease", "item-based", "kriging", "shrunk-pearson", "slope-one", "popular"]
    assert list(figures["ease"]) == ["rmse", "mae", "precision", "recall", "ndcg", "coverage", "seconds"]
    assert figures["ease"]["ndcg"] > figures["popular"]["ndcg"]
    assert figures["shrunk-pearson"]["rmse"] < figures["slope-one"]["rmse"]


def test_evaluate_replays_clicks_with_times(rows, clicks):
    figures = rows(clicks, "--model", "covisitation", "--model", "ease", command="evaluate").filter(readers="all")
    assert figures["model"].str.replace(" in .*", "").to_list() == ["covisitation", "ease", "most read"]
    assert {"ndcg", "ndcg_margin", "hit_rate", "mrr", "coverage"} <= set(figures.columns)


@pytest.mark.parametrize("command", [("evaluate",), ("recommend", "--user", READER)])
def test_a_model_with_nothing_to_go_on_says_so(cli, clicks, titles, command):
    assert "No article has a title" in cli(*command, clicks, "--model", "text").err
    assert "No article has" not in cli(*command, clicks, "--model", "text", "--articles", titles).err
    assert "No article has a topic" in cli(*command, clicks, "--model", "interests", "--articles", titles).err
