import pytest
from hypothesis import given
from hypothesis import strategies as st

from textproc import TextError, TextSettings, segment

SENTENCES = [
    "清华大学的研究团队昨天发布了一款新的人工智能芯片，功耗只有上一代的三分之一。",
    "受冷空气影响，北方多地迎来入冬以来的第一场降雪，高速公路一度封闭。",
    "A股三大指数集体收涨，5G板块和iPhone15概念股领涨3.5%，F-16不在其中。",
]


def words(text, **settings):
    return segment([text], TextSettings(**settings))[0].split()


def test_both_scripts_and_both_widths_give_the_same_words():
    assert words("臺灣經濟與５Ｇ網絡") == words("台湾经济与5g网络") == ["台湾", "经济", "与", "5g", "网络"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("新款iPhone15支持5G", ["新款", "iphone15", "支持", "5g"]),
        ("A股上涨", ["a股", "上涨"]),
        ("COVID-19 oil-price F-16", ["covid-19", "oil", "price", "f-16"]),
        ("state-of-the-art e-mail", ["state", "of", "the", "art", "e-mail"]),
        ("Café naïve cafe\u0301 Москва", ["café", "naïve", "café", "москва"]),
        ("ﬁnance 经\u200b济\ud83d\x00", ["finance", "经济"]),
    ],
)
def test_mixed_and_untidy_text_survives(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize("user_words", [(), ("人工智能芯片 100 n",)])
def test_the_two_segmenters_agree(user_words):
    fast, plain = (
        segment(SENTENCES, TextSettings(segmenter=name, user_words=user_words)) for name in ("rjieba", "jieba")
    )
    assert fast.to_list() == plain.to_list()
    assert ("人工智能芯片" in fast[0].split()) == bool(user_words)


def test_a_user_word_in_either_script_stays_with_its_settings():
    assert "云端织机" in words("云端织机上市", user_words=("雲端織機",))
    assert "云端织机" not in words("云端织机上市")


def test_a_bad_dictionary_line_is_named():
    with pytest.raises(TextError, match="新词 12 34"):
        words("新词", user_words=("新词 12 34",))


def test_segmented_text_is_taken_as_it_is():
    assert words("清华 大学\t人工智能芯片 Oil-Price", segmenter="none") == ["清华", "大学", "人工智能芯片", "oil-price"]


def test_only_the_way_of_cutting_changes_the_signature():
    default = TextSettings().segmenter_signature
    assert TextSettings(min_df=5, ngrams=2, stop_words=("的",)).segmenter_signature == default
    assert TextSettings(user_words=("织机",)).segmenter_signature != default


def test_a_word_that_is_traditional_only_as_a_whole_is_simplified():
    assert words("回覆 瞭解 沈阳") == ["回复", "了解", "沈阳"]


@given(st.lists(st.text(st.characters()) | st.text("清华大學é-A \0"), max_size=4))
def test_any_texts_are_cut_together_as_they_are_alone(texts):
    assert segment(texts, TextSettings()).to_list() == [segment([text], TextSettings())[0] for text in texts]


@pytest.mark.parametrize("line", ["云端织机,100,n", "云端织机，足协杯", "云端织机、足协杯"])
def test_a_dictionary_line_with_commas_is_refused_since_it_could_match_nothing(line):
    with pytest.raises(TextError, match="Write each as"):
        segment(["云端织机"], TextSettings(user_words=(line,)))
