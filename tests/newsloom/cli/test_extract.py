import gzip
import json
from pathlib import Path

import pytest

import crawler
from tests.crawler.extraction.pages import TEXT, TITLE, article, links, page


def rows(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_the_command_gives_what_the_function_gives(cli):
    html = article(byline="2024-05-13 09:30 来源：河湾日报 作者：张三", encoding="gbk")
    Path("a.html").write_bytes(html)
    Path("a.html.gz").write_bytes(gzip.compress(html))
    outcome = cli("extract", "a.html", "a.html.gz")
    plain, packed = rows(outcome)
    assert (outcome.status, outcome.err, packed) == (0, "", plain | {"path": "a.html.gz"})
    found = crawler.extract(html)
    assert (
        (plain["kind"], plain["title"], plain["text"])
        == (found.kind, found.title, found.text)
        == ("article", TITLE, TEXT)
    )
    assert (plain["published"], plain["authors"], plain["source"]) == (
        "2024-05-13T09:30:00+08:00",
        ["张三"],
        "河湾日报",
    )


def test_the_url_and_fetch_time_are_used(cli):
    Path("a.html").write_bytes(article(byline="3小时前", head='<link rel="canonical" href="/7.html">'))
    [row] = rows(cli("extract", "a.html", "--url", "https://example.com/x", "--fetched-at", "2024-05-13T12:00+08:00"))
    assert (row["canonical"], row["published"]) == ("https://example.com/7.html", "2024-05-13T09:00:00+08:00")


def test_a_folder_stands_for_the_pages_in_it(cli):
    Path("saved/old").mkdir(parents=True)
    Path("saved/a.html").write_bytes(article())
    Path("saved/old/b.htm.gz").write_bytes(gzip.compress(page(links())))
    Path("saved/style.css").write_text("p {}")
    found = [(Path(row["path"]).as_posix(), row["kind"]) for row in rows(cli("extract", "saved"))]
    assert found == [("saved/a.html", "article"), ("saved/old/b.htm.gz", "list")]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "does not exist"),
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: path.mkdir(), "holds no HTML"),
        (lambda path: path.write_bytes(gzip.compress(article())[:-40]), "damaged"),
        (lambda path: path.write_bytes(gzip.compress(b" " * 11 * 2**20, 1)), "over 10 MB"),
        (lambda path: path.write_bytes(b"<div>" * 20_000), "deep"),
    ],
)
def test_a_bad_page_gets_one_line_and_loses_no_other(cli, make, cause):
    make(Path("bad.html"))
    Path("good.html").write_bytes(article())
    outcome = cli("extract", "bad.html", "good.html")
    [message] = outcome.err.splitlines()
    assert "bad.html" in message
    assert cause in message
    assert (outcome.status, [row["path"] for row in rows(outcome)]) == (1, ["good.html"])


def test_an_address_is_sent_to_the_crawler(cli):
    outcome = cli("extract", "https://example.com/7.html")
    assert outcome.status == 1
    assert "newsloom crawl" in outcome.err


def test_a_selector_can_be_tried_on_a_saved_page(cli):
    Path("a.html").write_bytes(article().replace(b"</body>", b'<aside lang="en">Only this, please.</aside></body>'))
    assert rows(cli("extract", "a.html", "--selector", "body=aside[lang=en]"))[0]["text"] == "Only this, please."


def test_a_selector_that_matches_nothing_is_named(cli):
    Path("a.html").write_bytes(article())
    outcome = cli("extract", "a.html", "--selector", "title=h1", "--selector", "body=div.absent")
    assert outcome.err.strip() == "a.html: The selector for the body matches nothing, so it was ignored."
    assert rows(outcome) == rows(cli("extract", "a.html"))


@pytest.mark.parametrize(
    ("given", "cause"), [("div.content", "lacks a side"), ("text=div", "no field 'text'"), ("body=div[", "not a CSS")]
)
def test_a_bad_selector_is_refused(cli, given, cause):
    Path("a.html").write_bytes(article())
    outcome = cli("extract", "a.html", "--selector", given)
    assert (outcome.status, outcome.out) == (1, "")
    assert cause in outcome.err
