import polars as pl

from newsloom.reports.volume import volume_of


def volume(*published):
    return volume_of(pl.DataFrame({"cluster": 0, "published": pl.Series(published, dtype=pl.String)}))


def test_articles_are_counted_on_the_day_that_they_show():
    drawn = volume("2024-05-01", "2024-05-01T23:30:00-05:00", "2024-05-04T00:10:00+08:00", None)
    assert drawn.starts == ["2024-05-01", "2024-05-02", "2024-05-03", "2024-05-04"]
    assert (drawn.bars, drawn.left_out) == ({0: {0: 2, 3: 1}}, 1)


def test_one_days_news_is_counted_by_the_hour():
    assert volume("2024-05-01T06:59:00", "2024-05-01T08:00:00").bars == {0: {0: 1, 2: 1}}


def test_the_axis_ends_at_the_last_article_and_not_at_the_start_of_its_bar():
    drawn = volume("2024-01-01", "2024-05-03")  # a Monday and a Friday
    assert (drawn.starts[-1], drawn.end) == ("2024-04-29", "2024-05-03")


def test_a_stray_date_does_not_stretch_the_axis():
    drawn = volume("1970-01-01", *["2024-05-01", "2024-05-09"] * 150)
    assert (len(drawn.starts), drawn.left_out) == (9, 1)


def test_there_is_no_chart_without_a_span_of_time():
    assert volume(None, None) is None
    assert volume("2024-05-01", "2024-05-01") is None
