"""Comparing models on the user's own events."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from newsloom.errors import UsageError
from newsloom.jobs.progress import SILENT, Progress
from newsloom.jobs.recommend.sources import Log
from recommend import holdout
from recommend.choosing import FEED, default_model, is_click_log, is_rated, make_models

FOR_RATINGS = ("ease", "item-based", "kriging", "shrunk-pearson", "slope-one")
FOR_UNDATED_CLICKS = ("ease", "item-based")


@dataclass(frozen=True)
class Trial:
    """What to compare, and on how much. With no names, it is the models that suit the events."""

    names: Sequence[str] = ()
    options: Mapping[str, Any] = field(default_factory=dict)  # each model takes those that it has
    sample: int = holdout.SAMPLE  # of readers, or of clicks in a replay
    test_days: float | None = None
    seed: int = 0


def evaluate(log: Log, trial: Trial | None = None, progress: Progress = SILENT) -> pl.DataFrame:
    """Rows of figures for each model and for popularity. Clicks with times are replayed, and anything else split."""
    if log.events.is_empty():
        raise UsageError("There are no events to evaluate on. Add clicks or ratings with `newsloom import --events`.")
    return (_replay if is_click_log(log.events) else _hold_out)(log, trial or Trial(), progress)


def _replay(log: Log, trial: Trial, progress: Progress) -> pl.DataFrame:
    from recommend.feed.replay import compare

    models = make_models(trial.names or [FEED, default_model(log.events, trial.options)], trial.options, trial.seed)
    log.tell_of_gaps(models, progress)
    with progress.stage("Replaying the clicks", total=len(models) + 1) as advance:
        return compare(
            log.events,
            models,
            log.articles,
            test_days=trial.test_days,
            sample=trial.sample,
            seed=trial.seed,
            advance=advance,
        )


def _hold_out(log: Log, trial: Trial, progress: Progress) -> pl.DataFrame:
    if trial.test_days:
        raise UsageError("--test-days is for clicks with times, which these events are not. Drop it.")
    names = trial.names or (FOR_RATINGS if is_rated(log.events) else FOR_UNDATED_CLICKS)
    models = make_models([*names, "popular"], trial.options, trial.seed)
    split = holdout.Holdout.of(log.events, sample=trial.sample, seed=trial.seed, neutral=trial.options.get("neutral"))
    which = "the latest" if log.events["time"].count() else "a random"
    progress.note(f"Hid {which} fifth of each reader's items. Readers judged: {len(split.relevant):,}.")
    with progress.stage("Evaluating", total=len(models)) as advance:
        return holdout.compare(split, models, log.articles, advance)
