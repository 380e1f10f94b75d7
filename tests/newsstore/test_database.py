"""The store stays whole: real kills, a real limit on what can be written, and real readers beside writers."""

import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import date
from pathlib import Path

import psycopg
import pytest

from newsstore import Article, Store, StoreError, articles, engines, events, migrations, saving

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL and a limit on the size of files")
KEPT = [Article(id=f"kept{n}", text=f"旧闻{n} " * 500, published=date(2024, 5, 1)) for n in range(100)]
WRITING_COMMANDS = {
    "import": ["import", "articles.csv"],
    "events": ["import", "--events", "events.csv"],
    "prune": ["prune", "--before", "2025-01-01"],
    "backup": ["backup", "copy.db"],
    "export": ["export", "--events", "out.csv"],
}


@pytest.fixture
def filled(store):
    with store.writing() as db:
        saving.save(db, KEPT)
    store.close()
    Path("articles.csv").write_text("id,text\n" + "".join(f"{n},{'word ' * 200}\n" for n in range(2500)))
    Path("events.csv").write_text("user,item\n" + "".join(f"{n},{n}\n" for n in range(30_000)))
    return store


def newsloom(trouble, *arguments):
    command = [sys.executable, Path(__file__).with_name("troubled_command.py"), trouble, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def assert_as_before(store):
    with store.reading() as db:
        assert db.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
        assert [article.text for _, article in articles.stream(db)] == [article.text for article in KEPT]
        assert events.count(db) == 0
        assert len(db.exec_driver_sql("PRAGMA index_list(events)").all()) == 2
    assert not Path("copy.db").exists()
    assert not Path("out.csv").exists()


@posix_only
@pytest.mark.parametrize("name", WRITING_COMMANDS)
def test_a_killed_command_leaves_the_store_whole_and_can_be_run_again(filled, cli, name):
    assert newsloom("kill", *WRITING_COMMANDS[name]).returncode == -9
    assert_as_before(filled)
    assert cli(*WRITING_COMMANDS[name]).status == 0


@posix_only
@pytest.mark.parametrize("name", ["import", "events", "backup"])
def test_a_disk_that_takes_no_more_gets_one_line_and_loses_nothing(filled, name):
    outcome = newsloom("full", *WRITING_COMMANDS[name])
    assert (outcome.returncode, outcome.stderr.count("\n")) == (1, 1)
    assert "disk" in outcome.stderr
    assert_as_before(filled)
    assert not list(Path().glob(".newsloom-*"))


def test_a_reader_neither_waits_for_a_writer_nor_sees_half_of_its_work(any_store):
    with any_store.writing() as writer:
        saving.save(writer, KEPT[:2])
        with Store.open(any_store.location) as other, other.reading() as reader:
            assert articles.count(reader) == 0
    with any_store.reading() as reader:
        assert articles.count(reader) == 2
        with any_store.writing() as writer:
            saving.save(writer, KEPT)
        assert articles.count(reader) == 2


def test_commands_that_create_one_store_at_once_all_get_to_write():
    def add(article):
        with Store.open("new.db", create=True) as store, store.writing() as db:
            saving.save(db, [article])
            return store.created

    with ThreadPoolExecutor(4) as threads:
        assert sum(threads.map(add, KEPT[:4])) == 1
    with Store.open("new.db") as store, store.reading() as db:
        assert articles.count(db) == 4


def test_a_new_file_gets_its_log_though_another_command_writes_at_that_moment():
    with (
        closing(sqlite3.connect("new.db", isolation_level=None)) as ours,
        closing(sqlite3.connect("new.db", isolation_level=None)) as rival,
    ):
        moves = ["BEGIN IMMEDIATE", "COMMIT"]
        ours.set_trace_callback(lambda statement: "journal_mode" in statement and rival.execute(moves.pop(0)))
        engines.lay_out(ours)
    assert not moves
    assert execute("new.db", "PRAGMA journal_mode") == [("wal",)]


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


@pytest.mark.parametrize(
    ("name", "message"),
    [("notes.txt", "not a Newsloom store"), ("other.db", "not a Newsloom store"), ("newsloom.db", "newer Newsloom")],
)
def test_what_is_not_our_store_is_refused_untouched(store, name, message):
    store.close()
    Path("notes.txt").write_text("Notes that someone needs.\n" * 10)
    execute("other.db", "CREATE TABLE articles (id)")
    execute("newsloom.db", f"UPDATE {migrations.VERSION_TABLE} SET version_num = '9999'")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(StoreError, match=message):
        Store.open(name, create=True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_an_older_store_is_migrated_by_itself_and_a_failed_migration_changes_nothing(store, monkeypatch):
    def upgrade(db):
        db.exec_driver_sql("CREATE TABLE later (id)")
        if fails:
            raise RuntimeError

    monkeypatch.setattr(migrations, "HEAD", "later")
    monkeypatch.setattr(migrations, "upgrade", upgrade)
    fails, find = True, "SELECT name FROM sqlite_master WHERE name = 'later'"
    with pytest.raises(RuntimeError):
        Store.open()
    assert execute("newsloom.db", find) == []
    fails = False
    Store.open().close()
    assert execute("newsloom.db", find) == [("later",)]


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:secret@{server}/absent",
        "postgresql://ann:a@secret@{server}/absent",
        "postgresql://{server}/absent?password=secret",
        "postgresql://ann:secret@{server}x/absent",
        "mysql://ann:secret@{server}/absent",
    ],
)
def test_a_password_is_never_printed(cli, postgresql, url):
    outcome = cli("export", "a.csv", "--db", url.format(server=postgresql.rpartition("@")[2]))
    assert outcome.status == 1
    assert "secret" not in outcome.err


def test_a_database_that_was_never_created_is_not_judged_by_its_name(postgresql_url):
    with pytest.raises(StoreError, match="Create it with createdb"):
        Store.open(f"{postgresql_url}_fulltext", create=True)


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_database_that_cannot_hold_chinese_is_refused(postgresql, encoding):
    with psycopg.connect(f"{postgresql}/postgres", autocommit=True) as server:
        server.execute(f"CREATE DATABASE {encoding} ENCODING '{encoding}' TEMPLATE template0")
    with pytest.raises(StoreError, match=f"has the encoding {encoding}, and a store needs UTF8"):
        Store.open(f"{postgresql}/{encoding.lower()}", create=True)


def test_a_user_who_may_not_create_tables_is_told_to_ask_the_owner(postgresql_url):
    with psycopg.connect(postgresql_url) as db:
        db.execute("CREATE ROLE guest LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    with pytest.raises(StoreError, match="Connect as the database's owner"):
        Store.open(postgresql_url.replace("newsloom@", "guest@"), create=True)


def test_many_open_transactions_keep_no_other_waiting(any_store):
    with ExitStack() as transactions:
        held = [transactions.enter_context(any_store.reading()) for _ in range(20)]
        assert [db.exec_driver_sql("SELECT 1").scalar() for db in held] == [1] * 20
