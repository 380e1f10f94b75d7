"""Every choice on the way from text to vectors."""

import json
from dataclasses import asdict, dataclass
from typing import Literal, Self, get_args

import xxhash

from textproc.errors import TextError

SegmenterName = Literal["rjieba", "jieba", "none"]
Weighting = Literal["tfidf", "tf", "mahout"]
Norm = Literal["l2", "l1", "none"]

LONGEST_PHRASE = 3
RULES_VERSION = 2  # raise it when the same text would be cut differently, so that stores segment again


@dataclass(frozen=True, slots=True, kw_only=True)
class TextSettings:
    """How text is cut, counted, pruned and weighted. A limit left at None follows the size of the corpus."""

    segmenter: SegmenterName = "rjieba"  # "none" takes text whose words are already set apart by spaces
    user_words: tuple[str, ...] = ()  # lines of a jieba user dictionary: word [frequency] [tag]
    stop_words: tuple[str, ...] = ()
    builtin_stop_words: bool = True
    title_weight: int = 3  # a title names the subject, so its words count this many times
    stray_bodies: bool = True  # whether a body counts though it has no word of a long title; most such are boilerplate
    figures: bool = False  # whether numbers other than years are terms too
    characters: bool | None = None  # whether Chinese characters are terms too; by default only for headlines
    ngrams: int = 1
    min_llr: float = 10.83  # chance reaches this once in a thousand; lower keeps more accidental phrases
    min_df: int | None = None
    max_df: float | None = None  # a share of the articles
    min_count: int = 1
    max_terms: int = 200_000  # bounds the vocabulary and every centroid; the rarest terms go first
    weighting: Weighting = "tfidf"
    norm: Norm = "l2"

    def __post_init__(self) -> None:
        for name, kind in (("segmenter", SegmenterName), ("weighting", Weighting), ("norm", Norm)):
            if getattr(self, name) not in get_args(kind):
                raise TextError(f"There is no {name} {getattr(self, name)!r}. Use one of {', '.join(get_args(kind))}.")
        for name, least in (("title_weight", 0), ("min_df", 1), ("min_count", 1), ("max_terms", 1)):
            value = getattr(self, name)
            if value is not None and (value < least or value % 1):
                raise TextError(f"{name} is a count and can't be {value}. Give a whole number from {least} up.")
        if self.ngrams not in range(1, LONGEST_PHRASE + 1):
            raise TextError(f"A phrase can't have {self.ngrams} words. Set ngrams from 1 to {LONGEST_PHRASE}.")
        if self.max_df is not None:
            parse_share(str(float(self.max_df)))

    @property
    def discounts_boilerplate(self) -> bool:
        """Whoever gives up the stop list, or asks for another weighting, gets exactly what was asked for."""
        return self.builtin_stop_words and self.weighting == "tfidf"

    @property
    def segmenter_signature(self) -> str:
        """Names the way in which text is cut. Segmented text can be reused for as long as this stays the same."""
        return xxhash.xxh64_hexdigest(json.dumps([RULES_VERSION, self.segmenter, self.user_words]).encode())

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, default=int)  # a grid search passes NumPy's integers

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = json.loads(text)
        return cls(**fields | {name: tuple(fields[name]) for name in ("user_words", "stop_words")})


def parse_share(text: str) -> float:
    """Read a greatest document frequency, written as `90%` or `0.9`."""
    text = text.strip()
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise TextError(f"max_df can't be {text!r}. Write a share of the articles, such as 90% or 0.9.") from None
    if not text.endswith("%") and (share > 1 or text == "1"):
        raise TextError(f"A max_df of {text} could mean per cent or articles. Write a share, such as 90% or 0.9.")
    if not 0 < share <= 1:
        raise TextError(f"max_df can't be {text}. Write a share above 0 and up to 100%, such as 90% or 0.9.")
    return share
