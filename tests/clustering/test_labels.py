import numpy as np
import pytest
from sklearn.preprocessing import normalize

from clustering.labels import as_in_titles, distinctive_terms, label_of, with_capitals, with_phrases, with_whole_names
from clustering.records import WeightedTerm


def ranked(*words):
    return [WeightedTerm(word, 1 - place / 10) for place, word in enumerate(words)]


def words_of(terms):
    return [each.term for each in terms]


def test_neither_a_term_of_every_topic_nor_a_lone_character_names_one():
    centroids = normalize(np.array([[9, 3, 2, 0, 8], [9, 0, 0, 4, 0]], np.float32))
    terms = distinctive_terms(centroids, np.array([5, 5]), ["中国", "足球", "教练", "银行", "球"])
    assert words_of(terms[0]) == ["足球", "教练"]
    assert terms[1][0].term == "银行"


def test_a_footer_gives_way_to_the_words_of_titles():
    assert words_of(as_in_titles(ranked("版权", "台风"), "台风登陆\n台风过境")) == ["台风", "版权"]
    assert [each.weight for each in as_in_titles(ranked("版权", "台风"), "")] == pytest.approx([1, 0.9])


def test_words_that_titles_use_together_become_a_phrase():
    titles = "the prime minister speaks\n" * 3 + "杭州保姆纵火案\n" * 3 + "election day"
    terms = with_phrases(ranked("minister", "election", "prime", "纵火案", "杭州", "保姆"), titles)
    assert words_of(terms) == ["prime minister", "election", "杭州保姆纵火案"]
    assert terms[0].weight == 1


def test_a_label_does_not_repeat_itself():
    assert label_of(ranked("高考", "高考生", "art", "party", "志愿")) == "高考 · art · party"


@pytest.mark.parametrize(
    ("terms", "titles", "expected"),
    [
        (["沈听", "夺冠"], "沈听澜夺冠 沈听澜退役 专访沈听澜 沈听澜：还想再赛", ["沈听澜", "夺冠"]),
        (["沈听", "听澜"], "沈听澜夺冠 沈听澜退役 专访沈听澜", ["沈听澜"]),
        (["尔维"], "埃尔维克当选 埃尔维克访华 专访埃尔维克", ["埃尔维克"]),
        (["云江"], "云江银行上市 云江银行降息 云江银行换帅", ["云江"]),
        (["女孩"], "8岁女孩获救 12岁女孩夺冠 5岁女孩走失", ["女孩"]),
        (["台风"], "台风的路径 台风的名字 台风的由来", ["台风"]),
        (["台风"], "台风眼过境 台风眼清晰 台风眼消失 台风登陆 台风减弱", ["台风"]),
        (["沈听"], "沈听澜夺冠 沈听澜退役", ["沈听"]),
    ],
)
def test_a_name_gets_back_its_lost_character_and_no_part_of_a_neighbour(terms, titles, expected):
    assert words_of(with_whole_names(ranked(*terms), titles.replace(" ", "\n"))) == expected


def test_a_label_has_the_capitals_of_names_but_not_of_headlines():
    assert with_capitals("café · über", "CAF\nBER") == "café · über"
    titles = "FBI调查A股\nElection Day for the iPhone\nThe FBI and the Fbi\nMAIL"
    assert with_capitals("fbi · a股 · election · iphone · ai", titles) == "FBI · A股 · election · iPhone · ai"
