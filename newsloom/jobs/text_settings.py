"""The text settings that a store keeps, which a run may change for itself alone."""

from sqlalchemy import Connection

from newsstore import Store, settings
from textproc.settings import TextSettings

_NAME = "text"


def kept_text_settings(db: Connection) -> TextSettings:
    kept = settings.get(db, _NAME)
    return TextSettings() if kept is None else TextSettings.from_json(kept)


def keep_text_settings(store: Store, text: TextSettings) -> None:
    """Make these the store's settings. If they cut text differently, the next `index` segments everything again."""
    with store.writing() as db:
        settings.put(db, _NAME, text.to_json())
