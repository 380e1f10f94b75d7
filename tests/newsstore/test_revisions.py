from newsstore import Article, revisions, saving


def test_edits_and_removals_are_told_in_order_until_they_are_forgotten(any_store, monkeypatch):
    monkeypatch.setattr(revisions, "REMEMBERED", 2)
    with any_store.writing() as db:
        saving.save(db, [Article(id=id, title="before") for id in "abc"])
        saving.save(db, [Article(id="a", title="before"), Article(id="b", title="after")], update=True)
        assert revisions.since(db, 0) == [2]
        saving.save(db, [Article(id="c", title="before", section="moved")], update=True)
        saving.withdraw(db, 1)
        assert [revisions.since(db, seen) for seen in range(4)] == [None, [3, 1], [1], []]
