"""Unpruned term counts for one shard of articles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from textproc.boilerplate import PASSAGE_ENDS, REPEATS, boilerplate_uses
from textproc.segmenting import segment
from textproc.settings import TextSettings
from textproc.terms import terms_of, without_stop_phrases
from textproc.titles import is_stray, title_words

NO_TERM = -1


@dataclass(frozen=True, slots=True)
class TermCounts:
    """How often each term occurs in each article of a shard. The columns are the shard's own."""

    matrix: sparse.csr_array  # int32, articles by terms
    terms: pl.Series  # English words are stems, and a phrase has spaces between its words
    spellings: pl.DataFrame  # term, word, uses: the usual way to write each English stem
    boilerplate: NDArray[np.intp]  # uses in passages that many articles repeat, for the first columns: those of words

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    def __sizeof__(self) -> int:
        """Dask asks, to decide whether a shard is cheap to move and when to put it on disk."""
        return int(self.matrix.data.nbytes + self.matrix.indices.nbytes + self.terms.estimated_size())

    def take(self, rows: ArrayLike) -> "TermCounts":
        """Keep some of the articles."""
        return replace(self, matrix=self.matrix[rows])

    def tally(self) -> pl.DataFrame:
        """Give each term's number of articles (`df`), of occurrences (`count`), and of those in `boilerplate`."""
        columns, width = self.matrix.indices, len(self.terms)
        df = np.bincount(columns, minlength=width)
        count = np.bincount(columns, self.matrix.data, minlength=width).astype(np.int64)
        boilerplate = np.pad(self.boilerplate, (0, width - len(self.boilerplate)))
        tally = pl.DataFrame({"term": self.terms, "df": df, "count": count, "boilerplate": boilerplate})
        return tally.filter(pl.col("df") > 0).join(self.spellings, on="term", how="left")


def count_terms(texts: Sequence[str], settings: TextSettings, titles: Sequence[str] | None = None) -> TermCounts:
    """Segment and count articles. A title counts `settings.title_weight` times."""
    return count_segmented(segment(texts, settings), settings, None if titles is None else segment(titles, settings))


def count_segmented(texts: pl.Series, settings: TextSettings, titles: pl.Series | None = None) -> TermCounts:
    """Count articles that `segment` has cut."""
    if titles is None or not settings.title_weight:
        return _count_texts(texts, settings)
    if not settings.stray_bodies:
        bodies = ("" if is_stray(body, title_words(title)) else body for title, body in zip(titles, texts, strict=True))
        texts = pl.Series(bodies, dtype=pl.String)
    articles = pl.concat_str([*[titles] * settings.title_weight, texts], separator=" \n ")
    return _count_texts(pl.select(articles).to_series(), settings)


def _count_texts(texts: pl.Series, settings: TextSettings) -> TermCounts:
    codes, words, rows = _encode(without_stop_phrases(texts, settings))
    column_of_word, terms, spellings = _name_columns(words, np.bincount(codes, minlength=len(words)), settings)
    columns = column_of_word[codes]
    blocks, names = [_count(rows, columns, len(texts), len(terms))], [terms]

    boilerplate = np.zeros(0, np.intp)
    if settings.discounts_boilerplate and len(texts) >= REPEATS:
        passages = np.cumsum(words.is_in(PASSAGE_ENDS).to_numpy()[codes], dtype=np.int32) + rows
        places = np.flatnonzero(columns != NO_TERM)
        boilerplate = boilerplate_uses(columns[places], rows[places], passages[places], len(terms))

    if settings.ngrams > 1:
        is_word = (words != "").to_numpy()[codes]  # a space in the text leaves empty words, which part no phrase
        rows, columns = rows[is_word], columns[is_word]
        phrases = columns
        for length in range(2, settings.ngrams + 1):
            phrases, heads, tails = _extend(phrases, columns, rows, length)
            names.append(names[-1].gather(heads) + " " + terms.gather(tails))
            blocks.append(_count(rows[: len(phrases)], phrases, len(texts), len(heads)))
    return TermCounts(sparse.hstack(blocks, format="csr"), pl.concat(names).rename("term"), spellings, boilerplate)


def _encode(texts: pl.Series) -> tuple[NDArray[np.uint32], pl.Series, NDArray[np.int32]]:
    """Number the words. Gives the running text as numbers, the word for each number, and the row at each place."""
    split = texts.str.split(" ")
    numbering = pl.Categories.random()  # of its own: the default one is global, and would grow with every shard
    running = split.explode(empty_as_null=False).cast(pl.Categorical(numbering))
    distinct = running.unique()
    numbers = distinct.to_physical().to_numpy()  # threads that number words side by side may leave gaps
    words = pl.repeat("", int(numbers.max(initial=0)) + 1, eager=True).scatter(numbers, distinct.cast(pl.String))
    rows = np.repeat(np.arange(len(texts), dtype=np.int32), split.list.len().to_numpy())
    return running.to_physical().to_numpy(), words, rows


def _name_columns(
    words: pl.Series, uses: NDArray[np.intp], settings: TextSettings
) -> tuple[NDArray[np.int32], pl.Series, pl.DataFrame]:
    """Gives the column of each word, the term of each column, and the terms' spellings."""
    table = pl.DataFrame({"term": terms_of(words, settings), "word": words, "uses": uses})
    table = table.with_row_index("code").drop_nulls("term").sort("term")
    column_of_word = np.full(len(words), NO_TERM, dtype=np.int32)
    column_of_word[table["code"].to_numpy()] = table["term"].rle_id().to_numpy()
    english = table.filter(pl.col("term").str.contains("^[a-z]+$")).drop("code")
    return column_of_word, table["term"].unique(maintain_order=True), usual_spellings(english)


def usual_spellings(spellings: pl.DataFrame) -> pl.DataFrame:
    """Keep each term's most used word."""
    return spellings.sort("uses", "word", descending=[True, False]).unique("term", keep="first")


def _extend(
    phrases: NDArray[np.int32], columns: NDArray[np.int32], rows: NDArray[np.int32], length: int
) -> tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.int64]]:
    """Add the next word to the phrase that starts at each place, unless a mark, a stop word or the end is next.

    Gives the number of the longer phrase at each place, and for each number its shorter phrase and its last word.
    """
    tails = columns[length - 1 :]
    heads = phrases[: len(tails)]
    whole = (heads != NO_TERM) & (tails != NO_TERM) & (rows[: len(tails)] == rows[length - 1 :])
    pairs, numbers = np.unique(heads[whole].astype(np.int64) << 32 | tails[whole], return_inverse=True)
    longer = np.full(len(tails), NO_TERM, dtype=np.int32)
    longer[whole] = numbers
    return longer, pairs >> 32, pairs & 0xFFFFFFFF


def _count(rows: NDArray[np.int32], columns: NDArray[np.int32], height: int, width: int) -> sparse.csr_array:
    places = np.flatnonzero(columns != NO_TERM)
    ones = np.ones(len(places), dtype=np.int32)
    # The rows are in order, so going through columns finds repeats without sorting anything.
    return sparse.csc_array((ones, (rows[places], columns[places])), shape=(height, width)).tocsr()
