"""Topics as plain text and as JSON, with what Mahout's clusterdump gives: weighted terms, and members."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import orjson
import polars as pl

from clustering.records import WeightedTerm
from newsloom.jobs.topics.results import Topic, TopicRun
from newsloom.printable import printable

_MEMBER_COLUMNS = ("id", "similarity", "title", "url", "site", "published", "duplicate_of")


def topics_json(run: TopicRun) -> bytes:
    members = _members(run)
    topics = [
        asdict(topic)
        | {"terms": _weights(topic.terms), "centroid": _weights(topic.centroid), "members": _rows(members[topic.id])}
        for topic in run.topics
    ]
    unassigned = _rows(run.unassigned.select(_MEMBER_COLUMNS))
    made_with = {"version": version("newsloom"), "seed": run.method.seed, "method": run.method, "text": run.text}
    dump = made_with | {"candidates": run.candidates, "topics": topics, "unassigned": unassigned}
    return orjson.dumps(dump, option=orjson.OPT_APPEND_NEWLINE)


def topics_text(run: TopicRun) -> str:
    members = _members(run)
    lines = [line for topic in run.topics for line in _topic_lines(topic, members[topic.id])]
    if len(run.unassigned):
        lines += [f"Unassigned: {len(run.unassigned)}", *(f"    {id}" for id in run.unassigned["id"]), ""]
    if run.candidates:
        lines += ["Modularity by k:", *(f"    {each.k:>6}  {each.modularity:.4f}" for each in run.candidates)]
    return "".join(printable(line) + "\n" for line in lines)


def _members(run: TopicRun) -> dict[int, pl.DataFrame]:
    """Each topic's articles, the most typical first."""
    ranked = run.articles.sort("similarity", descending=True, maintain_order=True)
    return {id: part.select(_MEMBER_COLUMNS) for (id,), part in ranked.partition_by("cluster", as_dict=True).items()}


def _weights(terms: Iterable[WeightedTerm]) -> dict[str, float]:
    return {each.term: round(each.weight, 6) for each in terms}


def _rows(articles: pl.DataFrame) -> Any:
    return orjson.Fragment(articles.write_json())  # a million rows never become Python objects


def _topic_lines(topic: Topic, members: pl.DataFrame) -> Iterator[str]:
    yield f"Topic {topic.id}: {topic.label}"
    yield f"  Articles: {topic.size}, reprints: {topic.reprints}, coherence: {topic.coherence:.4f}"
    if topic.nearest is not None:
        yield f"  Nearest topic: {topic.nearest} (cosine {topic.nearest_similarity:.4f})"
    for heading, terms in (("Distinctive terms", topic.terms), ("Centroid", topic.centroid)):
        yield f"  {heading}:"
        yield from (f"    {each.weight:.4f}  {each.term}" for each in terms)
    yield "  Members, by cosine to the centroid:"
    for similarity, id, title in members.select("similarity", "id", "title").iter_rows():
        yield f"    {similarity:.4f}  {id}  {title or ''}".rstrip()
    yield ""
