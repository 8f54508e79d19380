import pytest

from rsttree.core.document import Document, Span
from rsttree.errors import RstError


def test_edus_become_slices_of_one_text():
    document = Document.from_edus([" One, ", "two.", "Three."], paragraphs=[2])
    assert (document.text, document.paragraph_starts) == ("One, two.\n\nThree.", (0, 11))
    assert document.edu_texts == ["One,", "two.", "Three."]


def test_cutting_trims_and_skips_blank_stretches():
    assert Document(" ab  cd\n").cut_at([1, 3, 4]).edus == (Span(1, 3), Span(5, 7))


@pytest.mark.parametrize(
    "text, edus, problem",
    [
        (" \n", [], "no text"),
        ("ab cd", [(3, 5), (0, 2)], "belongs to no EDU"),
        ("ab cd", [(0, 2)], "after the last EDU"),
        ("ab cd", [(0, 3), (3, 5)], "whitespace"),
        ("ab cd", [(0, 2), (3, 9)], "outside the text"),
    ],
)
def test_edus_must_cover_the_text(text, edus, problem):
    with pytest.raises(RstError, match=problem):
        Document(text, tuple(Span(*edu) for edu in edus))
