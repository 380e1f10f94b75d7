"""Small named JSON values, such as the store's text settings and the feed's weights."""

from typing import Any

from sqlalchemy import Connection, bindparam, select

from newsstore import bulk
from newsstore.schema.settings import settings

_VALUE = select(settings.c.value).where(settings.c.name == bindparam("name"))


def get(db: Connection, name: str) -> Any:
    """The value, or None if none was put."""
    return db.scalar(_VALUE, {"name": name})


def put(db: Connection, name: str, value: object) -> None:
    bulk.upsert(db, settings, [{"name": name, "value": value}])
