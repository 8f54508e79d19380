from rsttree.render.table import Table

TABLE = Table(["", "F1"], [["Labels"], ["并列", "5.0"], ["a|<b>\x1b", "100.0"]])


def test_columns_line_up_in_any_script():
    assert TABLE.as_text().splitlines() == ["           F1", "", "Labels", "并列      5.0", "a|<b>\ufffd  100.0"]


def test_names_stay_text_in_markdown():
    assert TABLE.as_markdown().splitlines()[1:] == [
        "| --- | ---: |",
        "| **Labels** |  |",
        "| 并列 | 5.0 |",
        "| a\\|\\<b\\>\ufffd | 100.0 |",
    ]
