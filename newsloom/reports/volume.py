"""Articles over time, as bars on an axis that all of a report's topics share."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

import polars as pl

MOST_BARS = 48  # more would be too thin to read on a phone
_STEPS = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1)}
_STRAY_SHARE = 0.005  # at either end: a few misdated articles must not squeeze all others into one bar


@dataclass(frozen=True, slots=True)
class Volume:
    """`bars[topic][i]` articles fell in the period that begins at `starts[i]`."""

    starts: list[str]
    end: str  # the date or hour of the latest article drawn
    step: timedelta
    bars: dict[int, Counter[int]]
    left_out: int  # undated, or dated far from all the others


def volume_of(articles: pl.DataFrame) -> Volume | None:
    """None when there is nothing to draw: no dates, or all within one period."""
    clock = pl.col("published").str.pad_end(11, "T").str.head(13).str.pad_end(13, "0") + ":00"
    dated = articles.select("cluster", time=clock.str.to_datetime("%Y-%m-%dT%H:%M", strict=False)).drop_nulls()
    if dated.is_empty():
        return None
    times = dated["time"].sort()
    strays = int(len(times) * _STRAY_SHARE)
    first: datetime = times[strays]
    span: timedelta = times[-1 - strays] - first
    step = next(
        (step for step in _STEPS.values() if span < step * MOST_BARS), timedelta(days=span.days // MOST_BARS + 1)
    )
    if step > _STEPS["hour"]:
        span, first = span + timedelta(hours=first.hour), first.replace(hour=0)
    count = span // step + 1
    if count < 2:
        return None
    bar = (pl.col("time") - first).dt.total_seconds() // int(step.total_seconds())
    shown = dated.with_columns(bar=bar).filter(pl.col("bar").is_between(0, count - 1))
    bars: dict[int, Counter[int]] = {}
    for topic, position, size in shown.group_by("cluster", "bar").len().sort("bar").iter_rows():
        bars.setdefault(topic, Counter())[position] = size
    spelling = "%Y-%m-%d" if step > _STEPS["hour"] else "%Y-%m-%d %H:00"
    starts = [(first + step * position).strftime(spelling) for position in range(count)]
    end = shown["time"].sort()[-1].strftime(spelling)
    return Volume(starts, end, step, bars, articles["cluster"].count() - shown.height)
