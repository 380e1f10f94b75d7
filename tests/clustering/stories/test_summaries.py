from hypothesis import given
from hypothesis import strategies as st

from clustering.stories.summaries import key_terms, rank_titles, summarise

TERMS = {"台风": 0.5, "澄湾": 0.4, "停课": 0.3, "渔船": 0.2}
LANDFALL = "今年第九号台风今天凌晨在澄湾沿海登陆，中心风力十三级。"
SCHOOLS = "全市中小学和幼儿园停课一天，公交线路暂停运营。"
BOATS = "两千多艘渔船已经回港避风，海上养殖人员全部上岸。"


def quoted(*texts, terms=TERMS):
    return [(sentence.article, sentence.text) for sentence in summarise(texts, terms)]


def test_the_headline_states_the_key_terms_in_either_script():
    titles = ["", "天气消息", "台风登陆澄湾，停课了！", "颱風登陸澄灣 全市停課"]
    assert rank_titles(titles, TERMS) == [3, 2, 1, 0]


def test_a_plain_headline_beats_one_that_names_its_column():
    assert rank_titles(["视频丨台风登陆澄湾", "快讯｜台风登陆澄湾", "台风登陆澄湾"], TERMS)[0] == 2


def test_a_summary_draws_on_several_articles_and_repeats_nothing():
    again = LANDFALL.replace("今天", "今日")
    assert quoted(LANDFALL + SCHOOLS, again + BOATS) == [(0, LANDFALL), (0, SCHOOLS), (1, BOATS)]


def test_furniture_and_sentences_that_lean_on_others_are_not_quoted():
    text = f"原标题：台风登陆澄湾，全市停课，渔船回港。\n{SCHOOLS}当然，台风过后澄湾停课的学校还要检查校舍。{BOATS}"
    assert quoted(text) == [(0, SCHOOLS), (0, BOATS)]


def test_english_sentences_do_not_end_at_titles_or_initials():
    first, second = (
        "Mr. Lund of the U.S. Treasury said the economy grew in May.",
        "Exports rose by 2.5 per cent, the most in a year.",
    )
    assert quoted(f"{first} {second}", terms={"economi": 1.0}) == [(0, first), (0, second)]


def test_key_terms_are_real_words_and_no_part_of_one_another():
    terms = dict.fromkeys(["清华大学", "28.73", "economi", "清华", "iphon"], 1.0)
    assert key_terms(terms, ["The economy likes the iPhone."]) == ["清华大学", "economy", "iPhone"]


@given(st.lists(st.text("台风ab 。！.“”\n", max_size=300), max_size=3))
def test_a_summary_is_always_quoted_word_for_word(texts):
    sentences = quoted(*texts)
    assert all(text and text in texts[article] for article, text in sentences)
    assert len(sentences) <= 3
    assert bool(sentences) == any(map(str.strip, texts))


def test_opening_words_that_must_do_keep_their_place():
    opening = "澄湾市长说：“台风就要登陆了。"
    assert quoted(opening + SCHOOLS) == [(0, opening), (0, SCHOOLS)]


def test_a_summary_quotes_neither_the_headline_nor_a_page_of_boilerplate():
    notice = "本站内容未经书面许可不得转载，违者将依法追究责任。"
    summary = summarise([LANDFALL + SCHOOLS + BOATS, notice], TERMS, headline=LANDFALL.replace("，", " "))
    assert [sentence.text for sentence in summary] == [SCHOOLS, BOATS]
