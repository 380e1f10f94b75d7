"""Cutting text into words.

Segmented text is a string of lower-case words and punctuation marks with spaces between them. It is the costly step,
so it is what a store keeps: counts, phrases and search terms all follow from it.
"""

import re
import threading
from collections.abc import Callable, Iterable
from functools import lru_cache

import polars as pl

from textproc.errors import TextError
from textproc.normalizing import normalize
from textproc.settings import SegmenterName, TextSettings
from textproc.shards.cutting import cut_into_shards

BATCH_CHARACTERS = 3_000  # cut in one call: threads wait for the GIL after each, and long lists fall out of cache
_END_OF_TEXT = "\0"  # which normalised text never holds

_Cut = Callable[[str], str]

# Both segmenters break a word at each letter outside ASCII and Chinese: "caf é". A space in the text itself comes
# out as three, so a single one between such letters is theirs.
_OTHER_LETTERS = "À-ÖØ-öø-ɏͰ-ϿЀ-ӿḀ-ỿ가-힣"
_BROKEN_WORD = re.compile(
    f"(?<=[{_OTHER_LETTERS}]) (?=[A-Za-z{_OTHER_LETTERS}])|(?<=[A-Za-z]) (?=[{_OTHER_LETTERS}])",
)
_BROKEN_NAME = re.compile(r"(?<=[A-Za-z0-9]) ([-._]) (?=[A-Za-z0-9])")  # jieba's "F - 16", which rjieba keeps whole
_COMPOUND = r"(?-u:\B)([a-z])[-._]([a-z])"  # parts "oil-price" and "5g-ready", but not "f-16", "e-mail" or "u.s"
_DICTIONARY_LINE = re.compile(r"(?P<word>[^\s,，、;；]{1,40})(\s+(?P<frequency>[0-9]{1,15}))?(\s+[A-Za-z]+)?")

_loading = threading.Lock()


def segment(texts: Iterable[str], settings: TextSettings) -> pl.Series:
    """Cut each text into words, with spaces between them."""
    if settings.segmenter == "none":
        return pl.Series([" ".join(normalize(text).split()) for text in texts], dtype=pl.String).str.to_lowercase()
    with _loading:
        cut = _segmenter(settings.segmenter, settings.user_words)
    batches = map(_END_OF_TEXT.join, cut_into_shards(map(normalize, texts), len, BATCH_CHARACTERS))
    # Lowering ASCII in bytes is many times quicker than lowering text; the few texts with other letters follow.
    lowered = pl.Series([cut(batch).encode().lower() for batch in batches], dtype=pl.Binary).cast(pl.String)
    segmented = lowered.str.split(_END_OF_TEXT).explode(empty_as_null=False).str.strip_chars(" ")
    broken = segmented.str.contains(f"[{_OTHER_LETTERS}]").arg_true()
    if len(broken):
        segmented.scatter(broken, [_BROKEN_WORD.sub("", text).lower() for text in segmented.gather(broken)])
    return segmented.str.replace_all(_COMPOUND, "$1 $2")


def parse_user_words(lines: Iterable[str]) -> list[tuple[str, int | None]]:
    """Read the lines of a jieba user dictionary as words with their frequencies."""
    entries = []
    for line in filter(None, (normalize(line).strip() for line in lines)):
        entry = _DICTIONARY_LINE.fullmatch(line)
        if entry is None:
            raise TextError(f"The user dictionary has the line {line[:60]!r}. Write each as: word [frequency] [tag].")
        entries.append((entry["word"], int(entry["frequency"]) if entry["frequency"] else None))
    return entries


@lru_cache(maxsize=2)
def _segmenter(name: SegmenterName, user_words: tuple[str, ...]) -> _Cut:
    entries = parse_user_words(user_words)
    return _jieba(entries) if name == "jieba" else _rjieba(entries)


def _rjieba(entries: list[tuple[str, int | None]]) -> _Cut:
    import rjieba

    if not entries:
        return lambda text: " ".join(rjieba.cut(text))
    private = rjieba.Jieba()
    for word, frequency in entries:
        private.add_word(word, frequency, None)
    return lambda text: " ".join(private.cut(text))


def _jieba(entries: list[tuple[str, int | None]]) -> _Cut:
    import jieba

    private = jieba.Tokenizer()
    # Left to initialise itself, jieba logs to standard error and trusts a cache in the shared temporary folder.
    private.FREQ, private.total = private.gen_pfdict(private.get_dict_file())
    private.initialized = True
    for word, frequency in entries:
        private.add_word(word, frequency)
    return lambda text: _BROKEN_NAME.sub(r"\1", " ".join(private.cut(text)))
