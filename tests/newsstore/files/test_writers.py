import csv
import re
import zipfile
from pathlib import Path

import polars as pl
import pytest

from newsstore import FileError
from newsstore.files import atomic_write, check_output, write_table, writers

FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", "{=1+1}"]
ROWS = pl.DataFrame({"title": ["中文"]})


def test_csv_has_the_mark_that_excel_needs_and_no_formulas():
    write_table(pl.DataFrame({"title": [*FORMULAS, "-5", "中文"], "score": -1.5}), "a.csv")
    assert Path("a.csv").read_bytes().startswith(b"\xef\xbb\xbftitle,score")
    with Path("a.csv").open(encoding="utf-8-sig", newline="") as file:
        titles, scores = zip(*list(csv.reader(file))[1:], strict=True)
    assert titles == ("'=1+1", "'+A1", "'-A1", "'@SUM(A1)", "'\t=1", "{=1+1}", "-5", "中文")
    assert set(scores) == {"-1.5"}


def test_a_workbook_has_no_formulas_or_links():
    write_table(pl.DataFrame({"title": [*FORMULAS, "http://a.example/"]}), "a.xlsx")
    sheet = zipfile.ZipFile("a.xlsx").read("xl/worksheets/sheet1.xml").decode()
    assert "=1+1" in sheet
    assert "<f" not in sheet
    assert "hyperlink" not in sheet


def test_a_workbook_has_filters_and_columns_as_wide_as_their_text():
    write_table(pl.DataFrame({"id": ["a", "b"], "title": ["台风登陆福建", None], "text": "长" * 500}), "a.xlsx")
    sheet = zipfile.ZipFile("a.xlsx").read("xl/worksheets/sheet1.xml").decode()
    assert re.findall(r'<col [^>]*width="(\d+)', sheet) == ["5", "15", "60"]
    assert '<autoFilter ref="A1:C3"' in sheet


@pytest.mark.parametrize("text", ["长" * 32_768, "😀" * 16_384])
def test_a_text_too_long_for_excel_is_refused_and_not_cut(text):
    with pytest.raises(FileError, match=r"text in row 2 \(id b\) is longer"):
        write_table(pl.DataFrame({"id": ["a", "b"], "text": ["长" * 32_767, text]}), "a.xlsx")
    assert not list(Path().iterdir())


def test_more_rows_than_a_sheet_holds_are_refused(monkeypatch):
    monkeypatch.setattr(writers, "EXCEL_ROWS", 3)
    assert write_table([ROWS] * 2, "a.xlsx") == 2
    with pytest.raises(FileError, match="holds only 2 rows"):
        write_table([ROWS] * 3, "a.xlsx")


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl.gz", "a.json", "a.parquet", "a.xlsx"])
def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(save, name):
    def rows():
        yield ROWS
        raise KeyboardInterrupt

    path = save(name, "old")
    with pytest.raises(KeyboardInterrupt):
        write_table(rows(), path)
    assert (list(Path().iterdir()), path.read_text()) == ([path], "old")


def test_a_file_appears_only_when_it_is_whole():
    with atomic_write("report.html") as draft:
        draft.write_text("whole")
        assert not Path("report.html").exists()
    assert Path("report.html").read_text() == "whole"


def test_an_input_is_safe_under_any_of_its_names(save):
    source = save("in/a.csv", "title\nA\n")
    Path("link.csv").hardlink_to(source)
    for out, inputs in (("in/../in/a.csv", [source]), ("link.csv", [source]), (source, ["in"])):
        with pytest.raises(FileError, match="is one of the inputs"):
            write_table(ROWS, out, inputs=inputs)


@pytest.mark.parametrize("name", ["newsloom.db", "newsloom.db-wal"])
def test_a_store_is_safe_without_being_named(store, name):
    with pytest.raises(FileError, match="is a database"):
        check_output(name)


@pytest.mark.parametrize(("name", "message"), [("a.docx", "names no format"), ("nowhere/a.csv", "does not exist")])
def test_an_output_that_cannot_be_written_is_refused(name, message):
    with pytest.raises(FileError, match=message):
        write_table(ROWS, name)
