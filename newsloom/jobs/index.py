"""Derive what is missing or stale in a store: segmented text, search terms, term frequencies and reprint marks."""

from newsloom.jobs import reprints
from newsloom.jobs.progress import SILENT, Progress
from newsloom.jobs.text_settings import kept_text_settings
from newsstore import Store, terms


def index(store: Store, progress: Progress = SILENT) -> int:
    """Bring the store's derived rows up to date, and give the number of articles that had to be segmented."""
    with store.reading() as db:
        is_stale = bool(terms.stale(db, kept_text_settings(db).segmenter_signature))
    done = 0
    if is_stale:
        from newsloom.jobs.deriving import derive  # takes longer to load than an idle run does

        done = derive(store, progress)
    reprints.repair(store)
    return done
