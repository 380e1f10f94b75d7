from dataclasses import replace
from pathlib import Path

import orjson
import polars as pl
import pytest

from newsloom.jobs.stories.stored import top_stories
from newsstore.records import Article
from tests.planted_news import put, report, reports, reprint

ARTICLES = [
    *reports("flood", 0, 2),
    *reports("chips", 0, 2),
    Article(id="blank", text="。"),
    *reports("flood", 1, 2),
    reprint(report("chips"), hours=20 * 24),
]


def write(articles):
    Path("news.jsonl").write_bytes(b"\n".join(orjson.dumps(replace(each, authors=None)) for each in articles))
    return "news.jsonl"


@pytest.fixture(params=["files", "store"])
def source(request):
    """The arguments that name the articles."""
    if request.param == "files":
        return [write(ARTICLES)]
    put(request.getfixturevalue("store"), *ARTICLES)
    return []


def rows(cli, *arguments):
    outcome = cli("stories", *arguments, "--out", "rows.csv")
    assert outcome.status == 0, outcome.err
    return pl.read_csv("rows.csv")


@pytest.mark.parametrize(
    ("granularity", "expected"), [("event", [1, 1, 2, 2, None, 3, 3, 2]), ("subject", [1, 1, 2, 2, None, 1, 1, 2])]
)
def test_every_article_gets_a_row_with_its_story_and_headline(cli, source, granularity, expected):
    found = rows(cli, *source, "--granularity", granularity)
    assert found["id"].to_list() == [article.id for article in ARTICLES]
    assert found["story"].rank("dense").to_list() == expected
    assert found.select("duplicate_of", "headline").row(-1) == ("chips-0-0", report("chips").title)


def test_the_brief_has_todays_stories_and_no_reprint_of_old_ones(cli, source):
    assert cli("stories", *source, "--since", "1d", "--until", "2024-05-21", "--report", "brief.md").status == 0
    brief = Path("brief.md").read_text(encoding="utf-8")
    assert "拨款" in brief
    assert "华为" not in brief


def test_an_empty_period_is_an_error_but_gives_a_brief_that_says_so(cli, source):
    period = ("--since", "2024-06-01", "--until", "2024-06-02")
    refused = cli("stories", *source, *period)
    assert refused.status == 1
    assert "newest is from" in refused.err
    assert cli("stories", *source, *period, "--report", "brief.md").status == 0
    assert "###" not in Path("brief.md").read_text(encoding="utf-8")


def test_the_terminal_shows_the_hottest_story_first(cli, source):
    assert report("flood", 1).title in cli("stories", *source).out.splitlines()[2]


def test_articles_without_times_sites_or_titles_are_grouped(cli):
    bare = [Article(id=each.id, text=each.text) for each in [*reports("flood"), *reports("chips")]]
    found = rows(cli, write(bare), "--report", "brief.html")
    assert found["story"].to_list() == [1, 1, 1, 2, 2, 2]
    assert found["headline"].str.len_chars().min() > 0


@pytest.mark.parametrize("text", ["。", "武汉洪峰"])
def test_one_article_is_enough(cli, text):
    assert len(rows(cli, write([Article(id="1", text=text)]), "--report", "brief.html")) == 1


def test_text_options_change_the_store_only_with_save(cli, store):
    put(store, *reports("flood"))
    Path("stop.txt").write_text("堤坝", encoding="utf-8")
    for options, is_key_term in (
        ((), True),
        (("--stop-words", "stop.txt"), True),
        (("--stop-words", "stop.txt", "--save"), False),
    ):
        assert cli("stories", *options).status == 0
        [story] = top_stories(store)
        assert ("堤坝" in story.terms) == is_key_term


@pytest.mark.parametrize(
    ("arguments", "mend"),
    [(["--report", "brief.pdf"], ".html"), (["--save"], "Import"), (["--out", "news.jsonl"], "news")],
)
def test_a_mistake_is_refused_in_one_line(cli, arguments, mend):
    outcome = cli("stories", write(ARTICLES), *arguments)
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert mend in outcome.err


def test_a_brief_says_to_what_it_was_narrowed_and_which_watch_words_are_absent(cli, source):
    options = ("--granularity", "subject", "--match", "華為", "--watch", "华为", "--watch", "熊猫")
    assert cli("stories", *source, *options, "--report", "brief.md").status == 0
    brief = Path("brief.md").read_text(encoding="utf-8")
    assert all(phrase in brief for phrase in ("仅限：华为 ·", "1 个专题", "没有提到“熊猫”的报道"))


def test_the_table_says_why_each_story_is_in_it(cli, source):
    outcome = cli("stories", *source, "--watch", "华为，熊猫")
    assert [line.split()[5] for line in outcome.out.splitlines()[2:]] == ["华为", "top", "top"]
    assert "Nothing in this period mentions 熊猫." in outcome.err
