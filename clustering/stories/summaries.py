"""A story in its articles' own words: a headline, a few sentences and key terms.

Terms are looked for as substrings, so that describing a story needs no segmenter.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from textwrap import wrap

from textproc.normalizing import fold

Terms = Mapping[str, float]  # a story's heaviest terms and their weights, heaviest first

SCORED_TERMS = 16
SHOWN_TERMS = 6
FEWEST_SENTENCES, MOST_SENTENCES = 2, 3
OPENING_CHARACTERS = 2_000  # news says what happened at the start, so the rest is never read
OPENING_SENTENCES = 8
SENTENCE_BYTES = range(45, 450)  # in UTF-8, which evens out Chinese and English
MENTION_CHARACTERS = 300  # more than nearly any sentence has, and less than a text with no full stops
TITLE_BYTES = 75  # a title gains nothing from the terms that it crams in beyond this length

LATER_SENTENCE = 0.85  # each sentence's worth beside the one before it
TOLD_TERM = 0.35  # a term's worth once the summary has it
QUOTED_ARTICLE = 0.6  # an article's worth once it has been quoted, so that several sites are heard
EXCITED = 0.75  # the worth of a title or sentence that exclaims, asks or lists keywords, beside one that states
REPEATED_SHARE = 0.5  # of a sentence's pairs of characters or words; with more in the summary it says nothing new

_SENTENCE_END = re.compile(
    r"[。！？]+[”’」』）]*|[!?]+[”’\"]*(?=\s)|(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\bMrs)\.[”’\"]*(?=\s+[A-Z“\"])|\n|$"
)
_STATEMENT = re.compile(r"[。！？.!?][”’」』）\"]*$")
_FURNITURE = re.compile("原标题|责任编辑|版权所有|未经授权|点击|扫码|扫描二维码|来源[:：]|图[片源][:：]|https?://")
_SEQUEL = re.compile(  # an opening that leans on the sentence before
    r"当然|此外|另外|与此|同时|但|不过|然而|而|因此|所以|于是|对此|随后|首先|最后|也|第.，|[他她它这那该其]|[^\w“「《【（(\"]"
    r"|(?:And|But|However|Meanwhile|He|She|It|They|This|That|These|His|Her|Their)\b"
)
_EXCITEMENT = re.compile("[!?！？|｜丨_]")  # 丨 is a character, but serves as a bar


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    article: int  # its place among the texts that were given
    place: int  # among that text's sentences
    folded: str


def rank_titles(titles: Sequence[str], terms: Terms) -> list[int]:
    """Order the places of the titles by how well each stands for the story. Of equal ones the first stays first."""
    roots = _roots(terms)

    def worth(place: int) -> float:
        title = titles[place]
        return _worth(fold(title), roots) * TITLE_BYTES / max(TITLE_BYTES, len(title.encode())) if title else -1

    return sorted(range(len(titles)), key=worth, reverse=True)


def summarise(texts: Sequence[str], terms: Terms, headline: str = "") -> list[Sentence]:
    """Choose the few sentences that tell most of the story without repeating one another or the headline."""
    roots = _roots(terms)
    every = _candidates(texts)
    title = _words(fold(headline))
    telling = [sentence for sentence in every if _words(sentence.folded) != title]
    # A text with none of the story's terms is boilerplate, whose title alone brought it here.
    on_topic = {sentence.article for sentence in every if _worth(sentence.folded, roots)}
    candidates = [sentence for sentence in telling if sentence.article in on_topic] or telling or every
    chosen: list[Sentence] = []

    def worth(sentence: Sentence) -> float:
        quoted = sum(sentence.article == earlier.article for earlier in chosen)
        return _worth(sentence.folded, roots) * LATER_SENTENCE**sentence.place * QUOTED_ARTICLE**quoted

    while candidates and len(chosen) < MOST_SENTENCES:
        best = max(candidates, key=worth)
        candidates.remove(best)
        if not any(_repeats(best.folded, earlier.folded) for earlier in chosen):
            chosen.append(best)
            roots = {root: weight * TOLD_TERM if root in best.folded else weight for root, weight in roots.items()}
    return sorted(chosen, key=lambda sentence: (sentence.place, sentence.article))


def first_mention(text: str, word: re.Pattern[str]) -> str | None:
    """The first sentence whose folded form holds the word. Of a very long one, only the part that does."""
    parts = (part for piece in _split(text) for part in wrap(piece, MENTION_CHARACTERS))
    return next((part for part in parts if word.search(fold(part))), None)


def key_terms(terms: Terms, texts: Iterable[str]) -> list[str]:
    """The heaviest words that are no part of one another, with English stems spelled as the texts spell them."""
    kept: list[str] = []
    for term in terms:
        if any(map(str.isalpha, term)) and not any(term in other or other in term for other in kept):
            kept.append(term)
    sample = " ".join(text[:OPENING_CHARACTERS] for text in texts)
    return [_spelled(term, sample) if term.isascii() else term for term in kept[:SHOWN_TERMS]]


def _roots(terms: Terms) -> dict[str, float]:
    return {_root(term): weight for term, weight in terms.items()}


def _root(term: str) -> str:
    """What every form of a term begins with: the stem "economi" stands for "economy" too."""
    return term[:-1] if term.endswith("i") and len(term) > len("taxi") else term


def _worth(folded: str, roots: Terms) -> float:
    weight = sum(weight for root, weight in roots.items() if root in folded)
    return weight * EXCITED if _EXCITEMENT.search(folded) else weight


def _candidates(texts: Sequence[str]) -> list[Sentence]:
    """Each text's first sentences that can stand alone. If there are too few, the texts' first words must do."""
    pieces = [list(filter(None, _split(text[:OPENING_CHARACTERS]))) for text in texts]
    openings = [list(islice(filter(_stands_alone, own), OPENING_SENTENCES)) for own in pieces]
    if sum(map(len, openings)) < FEWEST_SENTENCES:
        openings = [
            list(dict.fromkeys([*map(_clipped, own[:FEWEST_SENTENCES]), *whole]))
            for whole, own in zip(openings, pieces, strict=True)
        ]
    return [
        Sentence(text, article, place, fold(text))
        for article, opening in enumerate(openings)
        for place, text in enumerate(opening)
    ]


def _clipped(piece: str) -> str:
    return piece.encode()[: SENTENCE_BYTES.stop].decode(errors="ignore")


def _stands_alone(piece: str) -> bool:
    is_whole = _STATEMENT.search(piece) and piece.count("“") == piece.count("”") and not _SEQUEL.match(piece)
    return bool(is_whole) and len(piece.encode()) in SENTENCE_BYTES and not _FURNITURE.search(piece)


def _split(text: str) -> Iterator[str]:
    for start, end in pairwise([0, *(match.end() for match in _SENTENCE_END.finditer(text))]):
        yield text[start:end].strip()


def _words(folded: str) -> list[str]:
    """English words, and other characters one by one."""
    return re.findall(r"[a-z]+|\w", folded)


def _repeats(one: str, other: str) -> bool:
    ones, others = (set(pairwise(_words(text))) for text in (one, other))
    return len(ones & others) >= REPEATED_SHARE * min(len(ones), len(others))


def _spelled(stem: str, sample: str) -> str:
    words = Counter(re.findall(rf"\b{re.escape(_root(stem))}[a-z]*", sample, re.IGNORECASE | re.ASCII))
    return max(words, key=words.__getitem__, default=stem)
