"""Each article's main terms, and the cosine between articles."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from recommend.feed.tally import Articles, Values
from recommend.ids import Ids
from textproc.compiling import compiled

LEAD = 300  # characters; news states its subject at once, and start-up segments every live article
HEADLINE = 50  # characters; with no more text than this, words are too few, and Chinese characters count too
TERMS = 40  # kept for an article; the time to compare texts grows with it
BATCH = 5_000  # articles segmented at a time, which bounds memory


class Wording:
    """A row of term numbers and weights for each article, padded with term 0 at weight 0."""

    def __init__(self) -> None:
        self._vocabulary = Ids([""])
        self._terms = np.zeros((0, TERMS), np.int32)
        self._weights = np.zeros((0, TERMS), np.float32)
        self.edition = 0  # rises with every change

    def __bool__(self) -> bool:
        return len(self._vocabulary) > 1

    def read(self, texts: Mapping[int, tuple[str, str]], size: int) -> None:
        """Take the title and lead of some articles, whose numbers are below `size`."""
        if not texts:
            return
        if size > len(self._terms):
            missing = size - len(self._terms) + size // 4  # room to spare, as articles often come one by one
            self._terms = np.pad(self._terms, ((0, missing), (0, 0)))
            self._weights = np.pad(self._weights, ((0, missing), (0, 0)))
        for headlines in (False, True):
            articles = [article for article, (_, lead) in texts.items() if (len(lead) <= HEADLINE) == headlines]
            for start in range(0, len(articles), BATCH):
                self._read_batch({article: texts[article] for article in articles[start : start + BATCH]}, headlines)
        self.edition += 1

    def rarity(self, fresh: Articles) -> Values:
        """Each term's inverse document frequency among today's articles, so that the day's stock words count less."""
        terms = self._terms[fresh[fresh < len(self._terms)]]
        frequency = np.bincount(terms.ravel(), minlength=len(self._vocabulary))
        by_frequency: Values = np.log((len(fresh) + 2) / np.arange(1, len(fresh) + 2).clip(min=2) + 0.5)
        return by_frequency.take(frequency, mode="clip")

    def similarity(self, sources: Articles, strengths: Values, targets: Articles, rarity: Values) -> Values:
        """The cosine between each target and the sum of the sources' unit vectors, each times its strength."""
        return _similarity(self._terms, self._weights, rarity, sources, strengths, targets)

    def closest(self, article: int, others: Articles, rarity: Values) -> tuple[int, float]:
        """The one of `others` that is most like an article, and their cosine."""
        cosines = self.similarity(np.array([article], np.int32), np.ones(1), others, rarity)
        return int(others[cosines.argmax()]), float(cosines.max())

    def _read_batch(self, texts: Mapping[int, tuple[str, str]], headlines: bool) -> None:
        # A log without text need not load the segmenter.
        from textproc.characters import CHARACTER_WEIGHT, with_characters
        from textproc.counting import count_terms
        from textproc.settings import TextSettings

        titles, leads = zip(*texts.values(), strict=True)
        counts = count_terms(leads, TextSettings(), titles)
        words = len(counts.terms)
        if headlines:
            counts = with_characters(counts)
        numbers = np.array([self._vocabulary.add(term) for term in counts.terms], np.int32)
        matrix, articles = counts.matrix.sorted_indices(), np.fromiter(texts, np.int32)
        weights = (1 + np.log(matrix.data)) * np.where(matrix.indices < words, 1, CHARACTER_WEIGHT)
        rows = np.repeat(np.arange(len(articles)), np.diff(matrix.indptr))
        places = np.arange(matrix.nnz) - matrix.indptr[rows]
        kept = places < TERMS
        heaviest = np.lexsort((-weights, rows))[kept]
        cells = articles[rows[kept]], places[kept]
        self._terms[articles] = self._weights[articles] = 0
        self._terms[cells], self._weights[cells] = numbers[matrix.indices[heaviest]], weights[heaviest]


@compiled
def _similarity(
    terms: NDArray[np.int32],
    weights: NDArray[np.float32],
    rarity: Values,
    sources: Articles,
    strengths: Values,
    targets: Articles,
) -> Values:
    profile, square = np.zeros(len(rarity), np.float32), 0.0
    for index, source in enumerate(sources):
        if source < len(terms) and terms[source, 0]:
            scale = strengths[index] / _project(terms, weights, rarity, source, profile)[1]
            for place in range(TERMS):
                term = terms[source, place]
                step = scale * weights[source, place] * rarity[term]
                square += step * (2 * profile[term] + step)
                profile[term] += step
    cosines = np.zeros(len(targets))
    for index, target in enumerate(targets):
        if square and target < len(terms) and terms[target, 0]:
            product, length = _project(terms, weights, rarity, target, profile)
            cosines[index] = product / length / np.sqrt(square)
    return cosines


@compiled
def _project(
    terms: NDArray[np.int32], weights: NDArray[np.float32], rarity: Values, article: int, profile: NDArray[np.float32]
) -> tuple[float, float]:
    """An article's dot product with a profile, and its length."""
    product = square = 0.0
    for place in range(TERMS):
        term = terms[article, place]
        if not term:
            break
        weight = weights[article, place] * rarity[term]
        product += weight * profile[term]
        square += weight * weight
    return product, np.sqrt(square)
