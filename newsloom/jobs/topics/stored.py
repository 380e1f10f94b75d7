"""Topics of a store. A run with no options of its own shows the kept ones; an experiment leaves them alone."""

from contextlib import suppress
from dataclasses import replace

import polars as pl

from clustering.errors import ClusteringError
from clustering.records import Candidate, Method, WeightedTerm
from newsloom.jobs.corpus import open_corpus
from newsloom.jobs.corpus.stored import list_articles
from newsloom.jobs.index import index
from newsloom.jobs.progress import SILENT, Progress
from newsloom.jobs.text_settings import keep_text_settings
from newsloom.jobs.topics.centroids import read_centroids
from newsloom.jobs.topics.describing import describe, name_topics
from newsloom.jobs.topics.fitting import fit_topics
from newsloom.jobs.topics.keeping import assign_waiting, keep, kept_model, reason_to_refit, stored_vectors
from newsloom.jobs.topics.request import TopicRequest
from newsloom.jobs.topics.results import TopicName, TopicRun
from newsstore import Store, articles, topics
from newsstore.selection import EVERYTHING
from textproc.errors import TextError
from textproc.shards.workers import Workers

_PLACEMENTS = pl.Schema({"number": pl.Int64(), "cluster": pl.Int64(), "similarity": pl.Float64()})


def update_topics(store: Store, progress: Progress = SILENT) -> None:
    """Bring the kept topics up to date. A store with too little text to group is left as it is."""
    index(store, progress)
    method = _method_due(store, progress)
    with store.reading() as db:
        is_empty = articles.newest(db) is None
    if method and not is_empty:
        with suppress(ClusteringError, TextError):
            _fit(store, TopicRequest(method=method, save=True), None, progress)


def topics_of_store(
    store: Store, request: TopicRequest, *, workers: Workers | None = None, progress: Progress = SILENT
) -> TopicRun:
    """Group the store's articles as asked."""
    if request.is_experiment or request.save:
        return _fit(store, request, workers, progress)
    index(store, progress)
    if method := _method_due(store, progress):
        return _fit(store, replace(request, method=method, save=True), workers, progress)
    run = _kept_run(store, request)
    progress.note("These are the topics that the store keeps; --save fits them afresh.")
    return run


def _method_due(store: Store, progress: Progress) -> Method | None:
    """Assign what is new, and give the method to fit by if there are no topics or they no longer serve."""
    assign_waiting(store, progress)
    with store.reading() as db:
        fit = topics.fit(db)
        if fit is None:
            return Method()
        arrivals = topics.arrivals(db)
        reason = reason_to_refit(db, fit, arrivals)
    if reason is None:
        return None
    progress.note(f"Fitting the topics afresh, since {reason}.")
    method = Method(**fit.method)
    has_shrunk_below_k = method.k and method.k > arrivals.fitted + arrivals.new
    return replace(method, k=None) if has_shrunk_below_k else method


def _fit(store: Store, request: TopicRequest, workers: Workers | None, progress: Progress) -> TopicRun:
    given = read_centroids(request.centroids) if request.centroids else None
    corpus = open_corpus(store, request.selection, request.text, workers=workers, progress=progress)
    fitted = fit_topics(corpus, request.method, given, progress)
    with store.reading() as db:
        saved = request.save or (topics.fit(db) is None and not request.selection)
    if saved:
        method = request.method if given is None else replace(request.method, k=len(given))
        fitted, names = keep(store, fitted, method, corpus.settings)
        assign_waiting(store, progress, is_new=False)  # what the filters left out is no sign of growth
        keep_text_settings(store, corpus.settings)  # last, since it may leave the indexed text out of date
        if not request.save:
            progress.note("The store had no topics, so it keeps these, and this run's options for later ones.")
    else:
        names = name_topics(fitted.model, fitted.articles)
        progress.note("The store's own topics are unchanged; --save would make them these.")
    run = describe(fitted.model, names, fitted.articles, fitted.vectors.take, request)
    return replace(run, candidates=fitted.candidates, saved=saved)


def _kept_run(store: Store, request: TopicRequest) -> TopicRun:
    """Describe the kept topics from what is stored, without reading more text than the map needs."""
    with store.reading() as db:
        fit, model, listing = topics.fit(db), kept_model(db), list_articles(db, EVERYTHING)
        placed = [pl.DataFrame(list(map(tuple, rows)), _PLACEMENTS, orient="row") for rows in topics.placements(db)]
        frame = listing.join(pl.concat([_PLACEMENTS.to_frame(), *placed]), "number", "left", maintain_order="left")
        names = {
            topic.id: TopicName(topic.label, tuple(WeightedTerm(*term) for term in topic.terms))
            for topic in topics.page(db)
        }
        run = describe(
            model,
            names,
            frame.with_columns(counted=pl.col("duplicate_of").is_null()),
            lambda rows: stored_vectors(db, frame["number"].gather(rows).to_list(), model),
            request,
        )
    assert fit is not None
    candidates = tuple(Candidate(*each) for each in fit.candidates)
    return replace(run, candidates=candidates, method=Method(**fit.method), saved=True)
