import textwrap

import pytest

from rsttree.core.layout import likely_sentence_starts, paragraph_starts

PARAGRAPHS = [
    "Notes on the harbour",
    "The harbour was dredged in May, because the ferry kept touching the bottom. The work took six weeks, and it cost "
    "less than the council had feared. Nobody missed a crossing.",
    "Now the fishing boats want the same for their own basin. They say that the mud has risen by a metre since the "
    "great storm, and that they can leave only at high tide. A vote is due.",
    "We will report on it.",
]


def paragraphs(text):
    starts = paragraph_starts(text)
    return [" ".join(text[start:end].split()) for start, end in zip(starts, [*starts[1:], None], strict=True)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("gap", ["\n", "\n\n", "\n \t\n\n"])
@pytest.mark.parametrize("width", [40, 72, 1000])
def test_paragraphs_survive_wrapping_and_any_line_ends(line_end, gap, width):
    text = "\n" + gap.join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS) + "\n"
    assert paragraphs(text.replace("\n", line_end)) == PARAGRAPHS


def test_a_title_apart_from_paragraphs_typed_one_a_line():
    assert paragraphs(PARAGRAPHS[0] + "\n\n" + "\n".join(PARAGRAPHS[1:])) == PARAGRAPHS


@pytest.mark.parametrize(
    "lines",
    [
        ["The harbour is to be dredged again", "Monday, 3 May", PARAGRAPHS[1]],
        ["The harbour was dredged in May.[1]", "The work took about six weeks.[2][3]", "Nobody missed a crossing."],
    ],
    ids=["a title and a date", "citations"],
)
def test_lines_with_no_stop_at_the_end_need_not_be_wrapped(lines):
    assert paragraphs("\n".join(lines)) == lines


def test_sentences_typed_one_a_line_stay_in_their_paragraph():
    assert paragraphs("It rained.\nWe left.\n\nIt cleared.\nWe came back.") == [
        "It rained. We left.",
        "It cleared. We came back.",
    ]


def test_headings_and_list_items():
    text = "# Soup\nYou need:\n- a leek,\n  washed\n- salt\n\nSteps\n-----\n1. Chop.\n2) Boil."
    expected = ["# Soup", "You need:", "- a leek, washed", "- salt", "Steps -----", "1. Chop.", "2) Boil."]
    assert paragraphs(text) == expected


def test_a_wrap_before_a_number_or_a_dash_is_no_list():
    text = "The bridge was shut in the year\n19. It was never opened again\n- not once.\n\nEnd."
    assert len(paragraphs(text)) == 2


def test_likely_sentences():
    text = 'It rained, i.e. poured. "We left!" Then 3.5 hours passed.下雨了。我们走了。'
    assert [text[start : start + 3] for start in likely_sentence_starts(text)] == ['"We', "The", "我们走"]
