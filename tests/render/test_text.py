from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from rsttree.render.text import is_right_to_left, printable, wrap


@given(st.text(st.sampled_from("ab  雨河（“）。,🙂e\u0301\u200d\x00\n")), st.integers(4, 20))
def test_wrapping_loses_nothing_and_keeps_to_the_width(text, width):
    lines = wrap(printable(text), width)
    assert "".join(lines).replace(" ", "") == printable(text).replace(" ", "")
    assert max(map(cell_len, lines)) <= width


def test_chinese_punctuation_stays_with_its_word():
    assert wrap("下雨了，他（老王）走了。", 6) == ["下雨", "了，他", "（老", "王）走", "了。"]


def test_direction_comes_from_the_first_letter():
    assert is_right_to_left("1. שלום world")
    assert not is_right_to_left("1. world שלום")
