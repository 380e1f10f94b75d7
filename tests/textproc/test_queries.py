import re
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from textproc import TextSettings, queries
from textproc.queries import parse_query

words = st.text("清华大學的芯片沪指〇𠀀", min_size=1, max_size=3) | st.text("abTHEＡ", min_size=1, max_size=6)


@settings(derandomize=True, deadline=None)
@given(st.lists(words, max_size=3).map(" ".join))
def test_short_words_are_read_as_the_segmenter_would_have_them(query):
    quick = parse_query(query, TextSettings())
    with patch.object(queries, "_ONE_WORD", re.compile("(?!)")):
        assert parse_query(query, TextSettings()) == quick
