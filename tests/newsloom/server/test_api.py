import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from newsloom.jobs.feed import LiveFeed
from newsloom.jobs.index import index
from newsloom.jobs.regroup import regroup
from newsloom.server import app
from newsstore import Event, events

TYPHOON = "weather/10003"


def stored(store, user):
    with store.reading() as db:
        return events.of_reader(db, user)


def feed(client, user="u", **query):
    return [entry["item"] for entry in client.get(f"/api/users/{user}/feed", params=query).raise_for_status().json()]


def test_an_article_is_found_by_id_or_url_with_its_original(client):
    reprint = client.get(f"/api/articles/{TYPHOON}r").json()
    original = client.get("/api/articles/" + quote(f"http://www.example.com/{TYPHOON}.html", safe="")).json()
    assert reprint["duplicate_of"] == original["id"] == TYPHOON
    assert (
        reprint["story"] == original["story"] == client.get(f"/api/stories/{original['story']}").json()["story"]["id"]
    )
    assert client.get("/api/articles/none").status_code == client.get("/api/articles/none/related").status_code == 404


@pytest.mark.parametrize(
    "route", ["/api/topics", "/api/stories", "/api/search?q=台风", f"/api/articles/{TYPHOON}/related"]
)
def test_lists_are_paged(client, route):
    def ids(paging):
        return [entry["id"] for entry in client.get(route + ("&" if "?" in route else "?") + paging).json()]

    assert len(ids("limit=4")) == 4
    assert ids("limit=2&offset=1") == ids("limit=4")[1:3]


def test_events_are_stored_once_with_their_kind_and_the_servers_time(client, sample_store):
    timed = [
        {"user": "读者/1", "item": 7, "time": 1e9, "rating": 4},
        {"user": "读者/1", "item": "a", "time": "2001-09-09T09:46:41+08:00"},
    ]
    assert client.post("/api/events", json=timed).json()["added"] == 2
    assert client.post("/api/events", json=[*timed, {"user": "读者/1", "item": "b"}]).json()["added"] == 1
    *first, last = stored(sample_store, "读者/1")
    assert first == [Event("读者/1", "7", "rating", 1e9, 4), Event("读者/1", "a", "click", 1e9 + 1)]
    assert last.time == pytest.approx(time.time(), abs=600)
    assert client.delete("/api/users/读者/1").status_code == 204
    assert stored(sample_store, "读者/1") == []


def test_batches_sent_at_once_are_each_counted(client, sample_store):
    def post(size):
        return client.post("/api/events", json=[{"user": "u", "item": f"{size}-{n}"} for n in range(size)]).json()[
            "added"
        ]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(post, range(20))) == list(range(20))
    assert len(stored(sample_store, "u")) == 190


def test_a_bad_event_is_named_and_spoils_its_whole_batch(client, sample_store):
    bad = [
        '"kind":"impression"',
        '"kind":"rating"',
        '"rating":NaN',
        '"rating":1e200',
        '"time":1e300',
        '"time":"soon"',
        '"itme":"x"',
    ]
    bad += ['"item":""', '"item":"\\u0000"', '"item":"\\ud800"', '"\\ud800":1', f'"item":"{"长" * 500}"', '"item":[]']
    bad += ['"item":"a\\nb"']
    for field in bad:
        body = f'[{{"user":"u","item":"a"}},{{"user":"u","item":"b",{field}}}]'
        answer = client.post("/api/events", content=body, headers={"content-type": "application/json"})
        assert (answer.status_code, answer.json()["detail"][:6]) == (422, "body.1"), field
    assert stored(sample_store, "u") == []


def test_whatever_is_past_a_limit_or_malformed_gets_a_4xx(client):
    bodies = [b"", b"{", b"\xff", b"[" * 100_000, b"1" * 5000, json.dumps([{"user": "u", "item": "a"}] * 10_001)]
    for body in bodies:
        assert client.post("/api/events", content=body, headers={"content-type": "application/json"}).is_client_error
    for body in (b" " * 10_000_001, iter([b" " * 1_000_000] * 11)):
        answer = client.post("/api/events", content=body, headers={"content-type": "application/json"})
        assert (answer.status_code, list(answer.json())) == (413, ["detail"])
    for route in (
        *(
            "/api/users/u/feed?" + query
            for query in ("n=0", "n=101", "at=nan", "at=-1e18", "at=0001-01-01", "site=%00")
        ),
        *("/api/search?" + query for query in ("", "q=" + "a" * 201, "q=%00", "q=a&limit=101", "q=a&offset=-1")),
        *(
            "/api/stories/" + "9" * 30,
            "/api/articles/%00",
            "/api/articles/%ff",
            "/articles/",
            "/topics/x",
            "/static/%00",
        ),
    ):
        assert client.get(route).is_client_error, route


def test_refusals_are_as_the_openapi_document_says(client):
    document = client.get("/openapi.json").json()
    assert set(document["paths"]["/api/events"]["post"]["responses"]) == {"200", "4XX", "503"}
    assert document["components"]["schemas"]["Refusal"]["properties"]["detail"]["type"] == "string"
    undeclared = client.post("/api/events", content='[{"user": "u", "item": "a"}]')
    assert (undeclared.status_code, "application/json" in undeclared.json()["detail"]) == (415, True)


def test_eight_digits_are_a_day_and_ten_are_unix_seconds(client):
    for given, kept in ((20240513, "2024-05-13"), ("20240513", "2024-05-13"), (10**9, "2001-09-09T01:46:40Z")):
        client.post("/api/articles", json=[{"id": "a", "title": "地铁", "published": given}]).raise_for_status()
        assert client.get("/api/articles/a").json()["published"] == kept


def test_a_bare_date_is_a_day_for_events_and_feeds_too(serving, store):
    with serving(store) as client:
        client.post("/api/events", json=[{"user": "u", "item": "a", "time": 20010909}]).raise_for_status()
        assert [event.time for event in stored(store, "u")] == [10**9 - 6_400]
        assert [len(client.get(f"/api/users/v/feed?at={day}").json()) for day in (20010908, 20010910)] == [0, 1]


def test_a_search_until_a_date_includes_that_day(serving, store):
    with serving(store) as client:
        posted = [{"id": day, "title": f"地铁 {day}", "published": f"2024-05-{day}T18:00"} for day in (12, 13, 14)]
        client.post("/api/articles", json=posted).raise_for_status()
        index(store)
        found = client.get("/api/search", params={"q": "地铁", "since": "2024-05-13", "until": "2024-05-13"})
        assert [hit["id"] for hit in found.json()] == ["13"]


def test_broken_json_is_refused_with_the_place_of_its_fault(client):
    answer = client.post("/api/events", content='[{"user" 17}]', headers={"content-type": "application/json"})
    assert answer.json()["detail"] == "The body is not JSON at character 9: Expecting ':' delimiter."


def test_the_feed_goes_on_being_refreshed_after_a_failure(serving, store, monkeypatch):
    attempts = threading.Semaphore(0)

    def fail(feed):
        attempts.release()
        raise MemoryError

    monkeypatch.setattr(app, "REFRESH_SECONDS", 0.01)
    monkeypatch.setattr(LiveFeed, "refresh", fail)
    with serving(store):
        assert all(attempts.acquire(timeout=60) for _ in range(2))


def test_no_search_is_a_syntax_error(client):
    assert {
        client.get("/api/search", params={"q": q}).status_code for q in ('"', "F-16", "a OR", "*", "", "'; --")
    } == {200}


def test_a_feed_offers_only_unread_stored_articles_within_its_limits(client):
    client.post("/api/events", json=[{"user": f"other{n}", "item": "/login"} for n in range(9)])
    first, second, *_ = feed(client)
    client.post("/api/events", json=[{"user": "u", "item": first}])
    assert not {"/login", first, second} & set(feed(client, n=100, exclude=[second]))
    assert {item.split("/")[0] for item in feed(client, section="health")} == {"health"}
    assert {item.split("/")[0] for item in feed(client, site="Sample Wire")} == {"transport"}


def test_a_restart_changes_no_list(serving, sample_store):
    at = time.time()
    with serving(sample_store) as client:
        clicks = [{"user": f"u{n % 7}", "item": f"sport/{10001 + n % 11}", "time": at - 60 * n} for n in range(1, 30)]
        client.post("/api/events", json=clicks)
        before = client.get("/api/users/u1/feed", params={"at": at}).json()
    with serving(sample_store) as client:
        assert client.get("/api/users/u1/feed", params={"at": at}).json() == before
    assert len(before) == 10


def test_a_site_posts_updates_and_withdraws_its_own_articles(serving, any_store):
    own = [
        {"id": "本站/1", "title": "地铁新线开通", "text": "地铁新线今天开通。", "published": "2024-05-13"},
        {
            "id": 2,
            "title": "地铁票价调整",
            "url": "https://www.example.com/2",
            "published": "2024-05-13T09:00:00+08:00",
        },
    ]
    with serving(any_store) as client:
        assert client.post("/api/articles", json=own).json() == {"added": 2, "updated": 0, "known": 0}
        assert client.post("/api/articles", json=[own[0] | {"title": "地铁二号线开通"}]).json()["updated"] == 1
        regroup(any_store)
        found = client.get("/api/search?q=地铁").json()
        assert {(hit["title"], hit["site"], hit["published"]) for hit in found} == {
            ("地铁二号线开通", None, "2024-05-13"),
            ("地铁票价调整", "example.com", "2024-05-13T09:00:00+08:00"),
        }
        assert client.delete("/api/articles/本站/1").status_code == 204
        client.post("/api/events", json=[{"user": "other", "item": "本站/1"}])
        assert feed(client) == [hit["id"] for hit in client.get("/api/search?q=地铁").json()] == ["2"]
        assert "二号线" not in client.get("/api/stories").text + client.get("/").text
        assert client.get("/api/articles/本站/1").status_code == 404
