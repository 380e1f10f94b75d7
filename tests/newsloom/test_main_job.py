"""The whole road, from sites on loopback to a report and suggestions."""

import csv
import subprocess
import sys
from collections import Counter, defaultdict

from newsloom.demo.sites import sample_sites
from newsloom.jobs.index import index
from newsstore import Article, saving
from tests.programs import free_port


def test_the_demo_reports_and_suggests_and_leaves_the_users_store_alone(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("NEWSLOOM_DB", str(tmp_path / "own.db"))
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")  # as a user's, it can't reach the samples
    monkeypatch.setenv("no_proxy", "")
    demo = cli("demo")
    assert demo.status == 0
    assert "Stored 96 new" in demo.err
    assert len(demo.out.partition("suggested next")[2].splitlines()) == 2 + 5
    assert [path.name for path in tmp_path.iterdir()] == ["newsloom-demo.html"]


def test_run_recovers_the_sites_sections_and_status_tells_of_it(cli, tmp_path):
    with sample_sites() as sites:
        homes = [site.start.url for site in sites]
        assert cli("run", *homes, "--delay", 0, "-k", 7, "--out", "topics.csv", "--report", "report.html").status == 0
    sections = defaultdict(Counter)
    with (tmp_path / "topics.csv").open(encoding="utf-8-sig") as rows:
        for row in csv.DictReader(rows):
            sections[row["cluster"]][row["url"].split("/")[3]] += 1
    leading = dict(counts.most_common(1)[0] for counts in sections.values())
    assert len(leading) == 7
    assert sum(leading.values()) >= 0.95 * 96
    assert "要闻" in (tmp_path / "report.html").read_text(encoding="utf-8")
    status = cli("status").out
    assert ("Articles: 96" in status, "7 topics" in status, status.count(" ok\n")) == (True, True, len(homes))


def test_a_command_that_only_reads_creates_no_store(cli, tmp_path):
    for command in (["status"], ["cluster"], ["stories"], ["search", "a"], ["export", "a.csv"], ["recommend", "--all"]):
        refused = cli(*command)
        assert (refused.status, refused.err.count("\n")) == (1, 1), command
    assert list(tmp_path.iterdir()) == []


def test_the_command_line_starts_without_the_heavy_libraries():
    code = "import sys, newsloom.cli; newsloom.cli.application(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "polars", "scrapy", "sqlalchemy", "fastapi"} & set(loaded)


def test_a_search_of_an_indexed_store_loads_no_numerical_library(store):
    with store.writing() as db:
        saving.save(db, [Article(id="chips", title="芯片出口", text="Chip exports rose.")])
    index(store)
    code = "import sys, newsloom.cli; newsloom.cli.execute(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-X", "utf8", "-c", code, "search", "芯片", "exports", "--db", store.location]
    printed = set(subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout.split())
    assert "chips" in printed
    assert not {"numpy", "polars", "rjieba"} & printed
