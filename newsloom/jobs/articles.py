"""Single articles: looking one up with its surroundings, and a site's own posting and withdrawing."""

from newsstore import Article, Store, articles, placed, saving
from newsstore.placed import Placed
from newsstore.saving import Saved


def look_up(store: Store, names: list[str]) -> list[Placed | None]:
    """The article that each id or URL names, if any."""
    with store.reading() as db:
        return list(map(placed.named(db, names).get, names))


def post(store: Store, new: list[Article]) -> Saved:
    """Add articles, or replace those of the same id or URL; all of them or none."""
    with store.writing() as db:
        return saving.save(db, new, update=True)


def withdraw(store: Store, name: str) -> bool:
    """Delete the article with this id or URL for good, and say whether there was one."""
    with store.writing() as db:
        number = articles.numbers_of(db, [name]).get(name)
        if number is not None:
            saving.withdraw(db, number)
    return number is not None
