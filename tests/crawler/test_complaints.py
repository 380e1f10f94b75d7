"""What users of other crawlers report, each tried on the real spider."""

from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from crawler import Site
from crawler.extraction import Selectors
from newsstore import revisions
from tests.crawler.web import CHINA, Reply, article, headlines, listing, numbers, page, paragraphs, path, title

SHELL = (
    '<html><head><title>示例日报</title></head><body><div id="app"></div><script src="/app.js"></script></body></html>'
)


@pytest.fixture
def crawl_one(web, crawl, stored):
    """Crawl a site that has one article, and give it."""

    def run(html, **settings):
        web.pages |= {"/": listing([1]), path(1): html}
        crawl(replace(Site.at(web.home), **settings))
        (only,) = stored()
        return only

    return run


def test_gbk_is_not_garbled_though_page_and_header_both_say_utf8(crawl_one):
    found = crawl_one(Reply(article(1).encode("gbk"), headers={"Content-Type": "text/html; charset=utf-8"}))
    assert (found.title, found.text.splitlines()) == (title(1), paragraphs(1))


def test_the_body_is_every_paragraph_and_not_the_footer(crawl_one):
    notice = "本网站所刊登的各种新闻和资料，均为示例日报版权所有，未经协议授权，禁止下载使用。"
    footer = f'<div class="footer"><p>{notice * 6}</p></div>'
    assert crawl_one(article(1, after=footer)).text.splitlines() == paragraphs(1)


def test_the_title_is_not_the_sites_name(crawl_one):
    assert crawl_one(article(1).replace("<body>", "<body><h1>示例日报</h1>")).title == title(1)


def test_latest_headlines_do_not_trail_the_text(crawl_one):
    html = article(1).replace("</p></div>", f"</p><h3>最新新闻</h3>{headlines(range(2, 8))}</div>")
    assert crawl_one(html).text.splitlines() == paragraphs(1)


def test_a_footers_date_is_not_the_articles(crawl_one):
    assert crawl_one(article(1, when=None)).published is None


def test_a_chinese_time_with_no_zone_is_chinas(crawl_one):
    assert crawl_one(article(1)).published.isoformat() == "2021-03-05T09:30:00+08:00"


def test_a_time_with_no_zone_takes_the_sites_own(crawl_one):
    assert crawl_one(article(1), zone=ZoneInfo("America/New_York")).published.isoformat() == "2021-03-05T09:30:00-05:00"


def test_a_list_with_summaries_is_not_stored_even_at_an_address_like_an_articles(web, crawl, stored):
    teasers = "".join(f"{headlines([n])}<p>{paragraphs(n)[0]}</p>" for n in range(8))
    web.pages = {path(n): article(n) for n in range(8)}
    web.pages |= {"/": page("首页", '<a href="/c/100234.html">财经</a>'), "/c/100234.html": page("财经新闻", teasers)}
    crawl(web.home)
    assert numbers(stored()) == list(range(8))


def publish_in_parts(web, parts=3):
    text = paragraphs(1, 3 * parts)
    paths = [path(1), *(path(1).replace(".html", f"_{n}.html") for n in range(2, parts + 1))]
    pager = "".join(f'<a href="{each}">[{n}]</a>' for n, each in enumerate(paths, 1))
    web.pages |= {each: article(1, text=text[3 * n : 3 * n + 3], after=pager) for n, each in enumerate(paths)}
    return paths, text


@pytest.mark.parametrize("entered_at", [0, 1])
def test_an_article_over_several_pages_is_joined_in_order_and_stored_once(web, crawl, stored, entered_at):
    paths, text = publish_in_parts(web)
    web.pages["/"] = listing([1], address=lambda _: paths[entered_at])
    crawl(web.home)
    assert [(each.url, each.text.splitlines()) for each in stored()] == [(web.origin + path(1), text)]


def test_an_article_whose_second_page_fails_waits_for_a_run_that_gets_it_whole(web, crawl, stored):
    paths, text = publish_in_parts(web)
    second, web.pages[paths[1]], web.pages["/"] = web.pages[paths[1]], Reply(status=500), listing([1])
    crawl(web.home)
    assert stored() == []
    web.pages[paths[1]] = second
    crawl(web.home)
    assert [each.text.splitlines() for each in stored()] == [text]


def test_www_scheme_tracking_and_fragment_variants_are_fetched_and_stored_once(proxy, crawl, stored):
    variants = [
        f"http://example.test{path(1)}?utm_source=home",
        f"http://www.example.test{path(1)}",
        f"https://example.test{path(1)}",
        f"{path(1)}#comments",
    ]
    proxy.pages["http://example.test/"] = listing(range(4), address=variants.__getitem__)
    proxy.pages[f"http://example.test{path(1)}"] = article(1)
    result = crawl("http://example.test/")
    assert [each.url for each in stored()] == [f"http://example.test{path(1)}"]
    assert sum(path(1) in asked for asked in proxy.paths()) == 1
    assert result.sites[0].failures == {}


def test_a_later_run_fetches_only_what_is_new(web, crawl):
    crawl(web.publish(40).home)
    web.publish(43).asked.clear()
    assert crawl(web.home).new == 3
    assert sorted(web.paths()) == ["/", "/list_2.html", path(40), path(41), path(42), "/robots.txt"]


def test_a_redesign_is_noticed_until_a_selector_mends_it(web, crawl, stored):
    assert not crawl(web.publish(20).home).sites[0].collapsed
    web.publish(26)
    for n in range(20, 26):
        web.pages[path(n)] = page("快讯", f'<div class="x9">{title(n)}</div>')  # too bare to pass for an article
    assert crawl(web.home).sites[0].collapsed
    assert "collapsed" in crawl(web.home).sites[0].warning

    mended = crawl(replace(Site.at(web.home), selectors=Selectors(body=".x9")))
    assert (mended.new, mended.sites[0].warning) == (6, None)
    assert numbers(stored()) == list(range(26))


def test_a_redesign_that_gives_every_article_the_same_body_is_noticed_at_one_article_a_run(web, crawl):
    crawl(web.publish(20).home)
    for count in range(21, 25):
        web.publish(count).pages[path(count - 1)] = article(count - 1, text=paragraphs(99))
        site = crawl(web.home).sites[0]
    assert site.collapsed


def test_a_site_that_is_given_a_name_takes_its_articles_along_and_no_others(serve, crawl, store, stored):
    named, other = serve().publish(2), serve().publish(3)  # on one host, and so of one name
    crawl(named.home, other.home)
    crawl(replace(Site.at(named.home), name="示例日报"))
    with store.reading() as db:
        assert revisions.count(db) == 2
    assert Counter(each.site for each in stored()) == {"示例日报": 2, "127.0.0.1": 3}


def test_a_quiet_hour_is_no_collapse(web, crawl):
    crawl(web.publish(20, when=datetime.now(CHINA) - timedelta(hours=1)).home)
    again = crawl(web.home)
    assert list(again.notes()) == ["Stored nothing: there is no new article since the last run."]


@pytest.mark.parametrize("home", [SHELL, listing(range(5))], ids=["home page", "articles"])
def test_pages_that_are_empty_without_javascript_are_reported(web, crawl, home):
    web.pages = {"/": home} | {path(n): SHELL for n in range(5)}
    for _ in range(2):
        assert "JavaScript" in crawl(web.home).sites[0].warning
