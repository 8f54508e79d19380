"""Raw text."""

from rsttree.core.document import Document, check_length
from rsttree.core.layout import plain_document


def loads(text: str, source: str) -> list[Document]:
    check_length(len(text))
    return [plain_document(text)]
