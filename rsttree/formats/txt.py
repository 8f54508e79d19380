"""Raw text."""

from rsttree.core.document import Document
from rsttree.core.layout import plain_document


def loads(text: str, source: str) -> list[Document]:
    return [plain_document(text)]
