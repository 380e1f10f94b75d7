import io
import re
from datetime import date
from urllib.parse import quote

import feedparser
import pytest

from newsloom.reports.wording import words
from newsstore import Article, saving
from newsstore.schema.topics import article_topics, topics
from recommend.feed.reasons import Cause


def headlines(tab):
    return tab.locator(".story h3").all_inner_texts()


def test_reading_and_verdicts_change_the_feed_until_the_history_is_erased(client, tab):
    tab.goto(f"{client.base_url}/for-you")
    before = headlines(tab)
    tab.get_by_role("searchbox").fill("糖尿病")
    tab.keyboard.press("Enter")
    tab.locator("h3 mark").click()
    assert "每年检查血糖" in tab.locator(".text").inner_text()
    tab.get_by_role("button", name="多推荐这类").click()
    tab.wait_for_url("**/for-you")
    after = headlines(tab)
    assert after != before
    assert any("糖尿病筛查" in reason for reason in tab.locator(".reason").all_inner_texts())

    with tab.expect_navigation():
        tab.get_by_role("button", name="不感兴趣").nth(9).click()
    assert after[9] not in headlines(tab)
    assert tab.evaluate("window.scrollY") > 0  # the reader keeps their place

    tab.get_by_role("link", name="阅读记录").click()
    tab.wait_for_url("**/history")
    assert tab.locator(".lines li").count() == 3
    tab.get_by_text("清除我的阅读记录").click()
    with tab.expect_navigation():
        tab.get_by_role("button", name="确认清除").click()
    tab.goto(f"{client.base_url}/for-you")
    assert not any("糖尿病" in reason for reason in tab.locator(".reason").all_inner_texts())


def test_every_page_fits_a_phone_keeps_text_as_text_and_loads_nothing_foreign(client, tab, hostile):
    article = client.get("/api/articles/" + quote(hostile.id)).json()
    tab.set_viewport_size({"width": 360, "height": 700})
    showing_it = [f"/articles/{quote(hostile.id)}", f"/stories/{article['story']}", f"/topics/{article['topic']}"]
    showing_it += ["/search?q=" + quote(hostile.title), "/history"]
    for route in [*showing_it, "/", "/for-you", "/topics", "/health", "/docs"]:
        assert "default-src 'none'" in tab.goto(f"{client.base_url}{route}").headers["content-security-policy"]
        assert tab.locator("script, img, a[href^='javascript']").count() == 0, route
        assert tab.evaluate("document.documentElement.scrollWidth") == 360, route
        assert route not in showing_it or hostile.title in tab.locator("main").text_content(), route
    assert all(url.startswith(str(client.base_url)) for url in tab.requests)


def test_articles_open_while_another_writer_holds_the_store_and_their_clicks_follow(client, sample_store):
    with sample_store.writing():
        assert "足协杯" in client.get("/articles/sport/10001").raise_for_status().text
    client.post("/api/events", json=[])  # writes take turns, so the click is stored when this answers
    assert "加时绝杀" in client.get("/history").text


def test_the_language_follows_the_browser_until_the_reader_chooses(client):
    chinese = {"accept-language": "zh-TW,en;q=0.5"}
    assert "<h1>要闻</h1>" in client.get("/", headers=chinese).text
    client.get("/?lang=en")
    assert "<h1>Top stories</h1>" in client.get("/", headers=chinese).text


def test_an_empty_store_shows_what_to_do(serving, store):
    with serving(store) as client:
        assert all("newsloom crawl" in client.get(route).text for route in ("/", "/for-you", "/topics"))
        assert [client.get(route).json() for route in ("/api/stories", "/api/search?q=a", "/api/users/u/feed")] == [
            []
        ] * 3


def test_an_untitled_article_is_shown_by_its_first_line(serving, store):
    with serving(store) as client:
        client.post("/api/articles", json=[{"id": "a1", "text": "地铁新线开通\n首班车今晨发出。"}]).raise_for_status()
        assert '<a href="/articles/a1">地铁新线开通</a>' in client.get("/for-you").text
        assert "<h1>地铁新线开通</h1>" in client.get("/articles/a1").text


def test_the_history_lists_an_article_once_at_its_last_reading(serving, store):
    with serving(store) as client:
        client.post("/api/articles", json=[{"id": id, "title": id} for id in ("first", "second")]).raise_for_status()
        client.get("/history")  # for the cookie
        for id in ("first", "second", "first"):
            client.get(f"/articles/{id}")
        client.post("/api/events", json=[]).raise_for_status()  # waits behind the clicks
        assert re.findall('href="/articles/(.*?)"', client.get("/history").text) == ["first", "second"]


def test_the_atom_feed_lists_the_top_stories(client):
    feed = feedparser.parse(io.BytesIO(client.get("/feed.atom").content))
    assert (feed.version, feed.bozo) == ("atom10", False)
    assert [entry.title for entry in feed.entries] == [story["headline"] for story in client.get("/api/stories").json()]


def test_a_topic_is_shown_by_its_typical_articles_and_not_by_a_newer_stray(serving, store):
    similarities = [0.5, 0.7, 0.6, 0.01]
    with store.writing() as db:
        saving.save(db, [Article(id=f"a{day}", title="news", published=date(2024, 5, day + 1)) for day in range(4)])
        db.execute(topics.insert().values(id=0, label="news", terms=[]))
        rows = [(day + 1, "", 0, similarity, False, day) for day, similarity in enumerate(similarities)]
        db.execute(article_topics.insert().values(rows))
    with serving(store) as client:
        assert re.findall('href="/articles/(.*?)"', client.get("/topics").text) == ["a1", "a2", "a0"]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_cause_of_a_suggestion_has_words(language):
    assert all(words(language)(f"because_{cause.name.lower()}", title="x") for cause in Cause)
