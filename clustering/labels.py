"""Naming topics by the terms that set them apart."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from clustering.matrices import Floats, Indices
from clustering.records import WeightedTerm
from textproc.phrases import spell
from textproc.scripts import HAN
from textproc.stopwords import builtin_stop_words

LABEL_TERMS = 3
SEPARATOR = " · "
POOL = 400  # of a centroid's heaviest terms are weighed for distinction; a lighter one is too rare to name a topic
PRIOR = 0.1  # of a term's weight is taken to occur elsewhere too; less favours exclusive terms over frequent ones
RANKED = 150  # of the most distinctive terms are looked for in titles
TITLE_SHARE = 0.015  # of a topic's titles have to use a term for it to keep its whole weight
UNTITLED = 0.3  # of its weight is left to a term that no title uses
PHRASE_PARTS = 12  # of the leading terms may join into phrases
PHRASE_SHARE, PHRASE_USES = 0.6, 3  # two terms join where titles use them mostly together, and this often
NAME_SHARE = 0.8  # of a term's uses in titles have the same character beside it, where that belongs to the name

_HAN = re.compile(f"[{HAN}]")


def heaviest_terms(centroid: Floats, words: Sequence[str], count: int) -> tuple[WeightedTerm, ...]:
    """List a centroid's terms by weight, as Mahout's clusterdump does."""
    return tuple(WeightedTerm(words[column], float(centroid[column])) for column in _leading(centroid, count))


def distinctive_terms(centroids: Floats, sizes: Indices, words: Sequence[str]) -> list[list[WeightedTerm]]:
    """Rank each topic's terms by their weight, discounted as far as the other topics' articles use them too."""
    overall = np.einsum("i,ij->j", sizes.astype(np.float32), centroids)
    ranked = []
    for centroid, size in zip(centroids, sizes, strict=True):
        columns = _leading(centroid, POOL)
        own = centroid[columns]
        elsewhere = np.maximum(overall[columns] - size * own, 0) / max(sizes.sum() - size, 1)
        scores = own * np.log((1 + PRIOR) * own / (elsewhere + PRIOR * own)) / np.log(1 + 1 / PRIOR)
        places = _leading(scores, RANKED) if scores.max(initial=0) > 0 else np.arange(len(own))[:RANKED]
        terms = [WeightedTerm(words[columns[place]], max(float(scores[place]), 0.0)) for place in places]
        ranked.append([each for each in terms if len(each.term) > 1] or terms)  # a lone character names nothing
    return ranked


def as_in_titles(terms: Sequence[WeightedTerm], titles: str) -> list[WeightedTerm]:
    """Discount the terms that a topic's folded titles, one to a line, hardly use.

    A site's footer can be as distinctive as any word, but no title names it.
    """
    enough = max(1, TITLE_SHARE * titles.count("\n"))
    shares = [UNTITLED + (1 - UNTITLED) * min(1, titles.count(each.term) / enough) for each in terms]
    weighed = (
        WeightedTerm(each.term, each.weight * share / max(shares)) for each, share in zip(terms, shares, strict=True)
    )
    return sorted(weighed, key=lambda each: -each.weight)


def with_whole_names(terms: Sequence[WeightedTerm], titles: str) -> list[WeightedTerm]:
    """Give leading terms back the character that the segmenter cut off a name that it does not know: 孟晚 is 孟晚舟."""
    whole: dict[str, WeightedTerm] = {}
    for place, each in enumerate(terms):
        name = _whole_name(each.term, titles) if place < PHRASE_PARTS else each.term
        whole.setdefault(name, WeightedTerm(name, each.weight))
    return list(whole.values())


def with_phrases(terms: Sequence[WeightedTerm], titles: str) -> list[WeightedTerm]:
    """Join leading terms that a topic's folded titles mostly use side by side, such as "prime minister"."""
    joined = list(terms)
    while pair := _inseparable_pair(joined[:PHRASE_PARTS], titles):
        earlier, later = sorted(pair, key=joined.index)
        joined[joined.index(earlier)] = WeightedTerm(spell(each.term for each in pair), earlier.weight)
        joined.remove(later)
    return joined


def label_of(terms: Sequence[WeightedTerm]) -> str:
    """String the first terms together. Of two that overlap, such as 高考 and 高考生, only the first is used."""
    parts: list[str] = []
    for each in terms:
        if not any(_holds(each.term, part) or _holds(part, each.term) for part in parts):
            parts.append(each.term)
        if len(parts) == LABEL_TERMS:
            break
    return SEPARATOR.join(parts)


def with_capitals(label: str, titles: str) -> str:
    """Write FBI, 5G and iPhone as titles do. A capital at the start alone may be no more than a headline's style."""

    def usual(word: re.Match[str]) -> str:
        spellings = Counter(re.findall(rf"\b{word[0]}\b", titles, re.IGNORECASE | re.ASCII))
        spelling = max(spellings, key=spellings.__getitem__, default=word[0])
        return word[0] if re.fullmatch("[A-Z][a-z]+", spelling) else spelling

    return re.sub(rf"[^\W{HAN}]+", usual, label)


def _leading(weights: Floats, count: int) -> Indices:
    """Give the places of the greatest positive weights, the greatest first."""
    places = np.flatnonzero(weights > 0)
    values = weights[places]
    if len(places) > count:
        places = places[values >= np.partition(values, -count)[-count]]
    return places[np.argsort(-weights[places], kind="stable")[:count]]


def _whole_name(term: str, titles: str) -> str:
    starts = [use.start() for use in re.finditer(re.escape(term), titles)]
    if len(starts) < PHRASE_USES or not _HAN.search(term):
        return term
    before = _lost_character([titles[max(0, start - 2) : start][::-1] for start in starts])
    after = _lost_character([titles[start + len(term) : start + len(term) + 2] for start in starts])
    return before + term + after


def _lost_character(neighbours: list[str]) -> str:
    """Give the character that nearly always adjoins a term, from the two beside each of its uses, the nearer first.

    Where the further one mostly agrees too, they are a word of their own, or a number and its unit.
    """
    enough = max(PHRASE_USES, NAME_SHARE * len(neighbours))
    [(nearest, uses)] = Counter(pair[:1] for pair in neighbours).most_common(1)
    [(pair, pair_uses)] = Counter(re.sub("[0-9]", "0", pair) for pair in neighbours).most_common(1)
    is_word = pair_uses >= PHRASE_SHARE * uses and pair[1:].isalnum()
    is_lost = uses >= enough and _HAN.match(nearest) and not is_word and nearest not in builtin_stop_words()
    return nearest if is_lost else ""


def _inseparable_pair(terms: Sequence[WeightedTerm], text: str) -> tuple[WeightedTerm, WeightedTerm] | None:
    uses = {each: text.count(each.term) for each in terms}
    for first, second in permutations([each for each in terms if uses[each] >= PHRASE_USES], 2):
        together = text.count(spell([first.term, second.term]))
        if together >= max(PHRASE_USES, PHRASE_SHARE * max(uses[first], uses[second])):
            return first, second
    return None


def _holds(whole: str, part: str) -> bool:
    return f" {part} " in f" {whole} " if whole.isascii() else part in whole
