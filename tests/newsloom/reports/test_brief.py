import re
from datetime import date, datetime, timedelta, timezone

import pytest
from markdown_it import MarkdownIt

from newsloom.jobs.stories.results import Brief, FailedSite
from newsloom.reports import write_brief
from newsloom.reports.wording import words
from newsstore.troubles import Problem, Trouble
from recommend.feed.reasons import Cause

NOBODYS_ZONE = timezone(timedelta(minutes=-13))


def test_the_brief_opens_offline_with_watched_stories_first(cli, sample_store, tab, tmp_path, hostile):
    assert cli("stories", "--since", "1d", "--watch", "台风", "--report", "brief.html").status == 0
    tab.goto((tmp_path / "brief.html").as_uri())
    assert tab.locator("h2").all_inner_texts()[:2] == ["关注的关键词", "要闻"]
    assert hostile.title in tab.locator(".stories").first.text_content()
    assert tab.requests == [tab.url]


def test_crawled_text_is_neither_markup_nor_a_link_in_markdown(cli, sample_store, tmp_path):
    cli("stories", "--since", "1d", "--watch", "台风", "--report", "brief.md")
    page = MarkdownIt().render((tmp_path / "brief.md").read_text(encoding="utf-8"))
    assert "&lt;script&gt;" in page
    assert set(re.findall(r"<(\w+)", page)) == {"h1", "h2", "h3", "p", "a", "blockquote", "ul", "li"}
    assert set(re.findall(r'href="(\w+):', page)) == {"https"}


@pytest.mark.parametrize("name", ["brief.html", "brief.md"])
def test_an_empty_brief_says_so_and_names_the_sites_that_failed(tmp_path, name):
    write_brief(
        Brief(failed_sites=(FailedSite(site="example.com", trouble=Trouble("failed", Problem("timeout"))),)),
        tmp_path / name,
    )
    text = (tmp_path / name).read_text(encoding="utf-8")
    assert all(phrase in text for phrase in ("There is no news in this period.", "example.com", "failed: timeout"))


@pytest.mark.parametrize(
    ("bounds", "period"),
    [
        ({"since": datetime(2024, 5, 1)}, "Since 2024-05-01 00:00"),
        ({"since": datetime(2024, 5, 1), "until": datetime(2024, 5, 2)}, "2024-05-01 00:00 – 2024-05-02 00:00"),
        ({"since": datetime(2024, 5, 1, 8).astimezone(NOBODYS_ZONE)}, "Since 2024-05-01 08:00"),
        ({}, "Up to 2024-05-13"),
    ],
)
def test_a_brief_says_what_time_it_speaks_of(tmp_path, bounds, period):
    write_brief(Brief(newest=date(2024, 5, 13), **bounds), tmp_path / "brief.md")
    assert (tmp_path / "brief.md").read_text(encoding="utf-8").splitlines()[2].startswith(period)


def test_both_languages_have_every_phrase():
    assert words("zh").phrases.keys() == words("en").phrases.keys() >= {f"because_{c.name.lower()}" for c in Cause}
