from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textproc import TextSettings, count_terms
from textproc.characters import with_characters


def as_dicts(counts):
    return [{term: n for term, n in zip(counts.terms, row, strict=True) if n} for row in counts.matrix.toarray()]


def terms(text, title=None, **settings):
    return as_dicts(count_terms([text], TextSettings(**settings), title and [title]))[0]


def test_stop_words_furniture_numbers_and_single_characters_are_no_terms():
    assert terms("记者：我们的芯片，2024年，15%。责任编辑 The world and a fire") == {"芯片": 1, "world": 1, "fire": 1}


def test_own_stop_words_match_in_any_script_and_inflection():
    assert terms("芯片 市场 elections voters", stop_words=("市場", "Election")) == {"芯片": 1, "voter": 1}


@pytest.mark.parametrize(
    ("text", "stop_words", "left"),
    [
        ("野生动物园野生动物园野生动物园，动物园", ("野生動物園",), {"动物园": 1}),
        ("Prime Minister and minister", ("prime minister\n",), {"minist": 1}),
        ("杭州保姆纵火案开庭", ("杭州保姆", "杭州保姆纵火案"), {"开庭": 1}),
        ("prime\nminister, prime\r\nminister, prime  minister, prime-minister", ("prime minister",), {}),
        ("subprime ministers", ("prime minister",), {"subprim": 1, "minist": 1}),
    ],
)
def test_a_stop_word_that_is_cut_in_several_goes_as_a_whole(text, stop_words, left):
    assert terms(text, stop_words=stop_words) == left


@pytest.mark.parametrize("line", ["芯片，市场", "芯片, 市场", "芯片、市场；", "芯片  市场", "芯片\t市场"])
def test_a_line_may_hold_several_stop_words(line):
    assert terms("市场 银行 芯片", stop_words=(line,)) == {"银行": 1}


def test_no_phrase_runs_across_a_stop_phrase():
    assert terms("芯片野生动物园市场", stop_words=("野生动物园",), ngrams=2) == {"芯片": 1, "市场": 1}


def test_the_builtin_stop_words_can_be_left_in():
    assert terms("the 记者", builtin_stop_words=False) == {"the": 1, "记者": 1}


def test_a_title_counts_as_often_as_its_weight():
    assert terms("芯片市场", "芯片") == {"芯片": 4, "市场": 1}
    assert terms("市场", "芯片", title_weight=0) == {"市场": 1}


def test_no_phrase_runs_from_the_title_into_the_body():
    assert terms("市场", "芯片", ngrams=2) == {"芯片": 3, "市场": 1}


def test_characters_are_counted_within_words():
    counts = with_characters(count_terms(["球队 进球 进球 goal"], TextSettings()))
    assert as_dicts(counts) == [{"球队": 1, "进球": 2, "goal": 1, "球": 3, "进": 2, "队": 1}]


@given(st.lists(st.lists(st.sampled_from(["芯片", "市场", "bank", "的", "，"]), max_size=8), max_size=4))
def test_words_and_phrases_agree_with_a_plain_count(articles):
    def plain(words):
        runs = [words[at : at + n] for n in (1, 2, 3) for at in range(len(words) - n + 1)]
        return Counter(" ".join(run) for run in runs if not {"的", "，"} & set(run))

    counts = count_terms([" ".join(words) for words in articles], TextSettings(segmenter="none", ngrams=3))
    assert as_dicts(counts) == [plain(words) for words in articles]


def test_figures_are_terms_on_request():
    assert terms("2024年成交28.73亿元", figures=True) == {"成交": 1, "28.73": 1, "亿元": 1}


def test_a_body_with_no_term_of_a_long_title_can_be_left_out():
    long, short = "台风 登陆 福建 学校 停课", "台风 登陆"
    assert set(terms("芯片 汇率", long, stray_bodies=False)) == set(long.split())
    assert "汇率" in terms("台风 汇率", long, stray_bodies=False)
    assert "汇率" in terms("芯片 汇率", short, stray_bodies=False)
