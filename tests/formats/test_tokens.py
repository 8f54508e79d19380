import pytest

from rsttree.core.document import Document
from rsttree.formats.tokens import Tokens


@pytest.mark.parametrize("text", ["It rained, we left.", " It  rained,\n\nwe left.\n", "It rained,we left."])
def test_tokens_end_at_any_whitespace_and_with_their_edu(text):
    tokens = Tokens(Document(text).cut_at([text.index("we")]))
    spans = tokens.spans("1-4")
    assert [text[start:end] for start, end in spans] == ["It", "rained,", "we", "left."]
    assert tokens.numbers(spans) == [1, 2, 3, 4]
