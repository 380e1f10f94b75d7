"""Learning the blend from a site's own log.

Each example is a past click, with the candidates and features that the feed had just before it. Signals can't see past
the moment that they are asked about, so no example knows its own future.
"""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from recommend.feed.blend import BLEND, Evidence, built_in_weights, consult
from recommend.feed.memory import Memory
from recommend.feed.request import Request
from recommend.feed.signals import SIGNALS
from recommend.feed.signals.bilinear import Bilinear, fit_topic_matrix, largest_topics
from recommend.feed.softmax import Choices, Posterior, fit_softmax
from recommend.feed.timelines import Clicks
from recommend.feed.weights import Blend, Situation, Weights
from textproc.shards.workers import LocalWorkers, available_cores

EXAMPLES = 16_000  # the time to fit grows with them; a third as many cost about one per cent of accuracy
AUDITION = 3_000  # the latest of them try every signal, and the others only the signals that proved worth their time
BLOCK = 500  # examples that a thread makes at a time
MOST_THREADS = 3  # about a third of an example's time is Python's own, which threads can't share
LEAST_EXAMPLES = 200  # in one situation; fewer would mislead more than they teach
RECENT = 300_000  # the last clicks, from which they are drawn
TOPIC_SHARE = 5  # one example in this many, the earliest, teaches the bilinear model instead of the blend
PRIOR_PRECISION = 30.0  # how firmly the built-in weights hold against a short log
SQUARE_SCALE = 6  # squares are divided by this, so that it takes more clicks to bend a curve than to tilt it
LEAST_GAIN = 0.002  # in log-likelihood for a click, which a signal must add to be worth its time

_BUILT_IN = np.array([feature.weight for signal in SIGNALS.values() for feature in signal.features])
_OWNERS = np.array([name for name, signal in SIGNALS.items() for _ in signal.features])
_COLUMNS = {name: np.flatnonzero(name == _OWNERS) for name in SIGNALS}

Example = tuple[NDArray[np.float16], int]  # each candidate's features, and the row of the one that was clicked


def learn(memory: Memory, model: str, neutral_rating: float, seed: int, advance: Callable[[int], None]) -> Weights:
    """A model's weights for the site. `advance` is told of each example, of which there are at most EXAMPLES."""
    weights = replace(built_in_weights(model), neutral_rating=neutral_rating)
    rng = np.random.default_rng(seed)
    clicks = memory.log.clicks[-RECENT:]
    clicks = clicks[np.sort(rng.permutation(len(clicks))[:EXAMPLES])]
    if memory.catalogue.has_topics and model in (BLEND, Bilinear.name):
        early, clicks = np.split(clicks, [len(clicks) // TOPIC_SHARE])
        topics = largest_topics(memory.catalogue.facts["topic"])
        weights = replace(weights, topic_matrix=fit_topic_matrix(_relive(memory, weights, early), topics, rng))
        advance(len(early))
    return _blended(memory, weights, clicks, advance) if model == BLEND else weights


def _blended(memory: Memory, weights: Weights, clicks: Clicks, advance: Callable[[int], None]) -> Weights:
    """Fit the blends to the audition's clicks, and then to all of them with only the signals that passed it."""
    examples: dict[str, list[Example]] = {situation: [] for situation in Situation}
    workers = LocalWorkers(min(available_cores(), MOST_THREADS))
    for part in filter(len, (clicks[-AUDITION:], clicks[:-AUDITION])):
        blocks = np.array_split(part, math.ceil(len(part) / BLOCK))
        for block, found in zip(blocks, workers.map(_examples, blocks, memory, weights), strict=True):
            for situation, example in found:
                examples[situation].append(example)
            advance(len(block))
        blends = weights.blends
        learnt = {when: _fit(some, blends[when]) for when, some in examples.items() if len(some) >= LEAST_EXAMPLES}
        weights = replace(weights, blends=blends | learnt)
    return weights


def _relive(memory: Memory, weights: Weights, clicks: Clicks) -> Iterator[tuple[Request, int]]:
    for time, reader, article in clicks.tolist():
        before = math.nextafter(time, -math.inf)
        yield Request(memory, weights, memory.reader(reader), before, memory.catalogue.fresh(before)), article


def _examples(clicks: Clicks, memory: Memory, weights: Weights) -> list[tuple[Situation, Example]]:
    """A click whose article no signal nominated is left out, since no weights could have listed it."""
    found = []
    for request, clicked in _relive(memory.for_thread(), weights, clicks):
        evidence = Evidence.gather(request, consult(request, weights.blends[request.situation]))
        if len(rows := np.flatnonzero(evidence.candidates == clicked)):
            features = np.zeros((len(evidence.candidates), len(_OWNERS)), np.float16)
            features[:, np.concatenate([_COLUMNS[signal.name] for signal in evidence.signals])] = evidence.features
            found.append((request.situation, (features, int(rows[0]))))
    return found


def _fit(examples: list[Example], signals: Collection[str]) -> Blend:
    """A feature that had nothing to go on keeps its built-in weight, and its signal costs nothing until it has."""
    limits = np.max([table.max(axis=0) for table, _ in examples], axis=0).astype(np.float64)
    tried = np.flatnonzero(limits * np.isin(_OWNERS, list(signals)))
    prior = np.concatenate([_BUILT_IN[tried], np.zeros(len(tried))])
    posterior = fit_softmax(_choices(examples, tried), prior, PRIOR_PRECISION)
    posterior, dropped = _prune(posterior, np.tile(_OWNERS[tried], 2), LEAST_GAIN * len(examples))
    curves = np.zeros((len(limits), 3))
    curves[tried, :2], curves[:, 2] = posterior.weights.reshape(2, -1).T / [1, SQUARE_SCALE], limits
    return {name: curves[_COLUMNS[name]].round(6).tolist() for name in signals if name not in dropped}


def _choices(examples: list[Example], columns: NDArray[np.intp]) -> Choices:
    """These columns, and then their squares."""
    bounds = np.cumsum([0, *(len(table) for table, _ in examples)])
    features = np.empty((bounds[-1], 2 * len(columns)), np.float32)
    for start, (table, _) in zip(bounds, examples, strict=False):
        plain = table[:, columns].astype(np.float32)
        features[start : start + len(table)] = np.hstack([plain, plain * plain / SQUARE_SCALE])
    return Choices(features, bounds[:-1], bounds[:-1] + [row for _, row in examples])


def _prune(posterior: Posterior, owners: NDArray[np.str_], least_worth: float) -> tuple[Posterior, set[str]]:
    """Drop the least useful signal for as long as it is not worth its time. `owners` has each weight's signal."""
    optional = {
        name: np.flatnonzero(owners == name) for name in SIGNALS if name in owners and not SIGNALS[name].required
    }
    dropped: set[str] = set()
    while worths := {name: posterior.worth(places) for name, places in optional.items() if name not in dropped}:
        weakest = min(worths, key=worths.__getitem__)
        if worths[weakest] >= least_worth:
            break
        posterior = posterior.without(optional[weakest])
        dropped.add(weakest)
    return posterior, dropped
