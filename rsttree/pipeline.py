"""A loaded model: text to EDUs to a tree, one document or a stream of them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, get_args

from rsttree.core.document import MAX_CHARACTERS, Document
from rsttree.core.layout import plain_document
from rsttree.core.scripts import script_shares
from rsttree.core.tree import Tree
from rsttree.errors import RstError
from rsttree.parsers.folder import Manifest, find_model, load_parser, read_manifest
from rsttree.parsers.protocol import Item, Parser

Units = Literal["edus", "sentences"]
Device = Literal["auto", "cpu", "cuda"]

DEFAULT_MODEL = "en-small"
_BATCH_CHARACTERS = 100_000
_BATCH_DOCUMENTS = 256


class Pipeline:
    def __init__(self, parser: Parser, manifest: Manifest, folder: Path) -> None:
        self.parser, self.manifest, self.folder = parser, manifest, folder

    @property
    def parameters(self) -> int:
        return self.parser.parameters

    def __call__(self, text: str | Document, units: Units = "edus") -> Tree:
        """The tree of a text. With `units="sentences"` its leaves are sentences."""
        return next(self.pipe([text], units))

    def from_edus(self, edus: Iterable[str], paragraphs: Iterable[int] = ()) -> Tree:
        """The tree over exactly these leaves. `paragraphs` has the indices of those that open a paragraph."""
        return self(Document.from_edus(_several(edus, "EDUs"), paragraphs))

    def segment(self, text: str | Document, units: Units = "edus") -> Document:
        return next(self.segment_all([text], units))

    def pipe(self, texts: Iterable[str | Document], units: Units = "edus") -> Iterator[Tree]:
        """The trees of many texts, in order, parsed in batches. A document that has EDUs keeps them."""
        for batch in self._batches(texts, units):
            yield from self.parser.parse(self._sentences(batch) if units == "sentences" else batch)

    def segment_all(self, texts: Iterable[str | Document], units: Units = "edus") -> Iterator[Document]:
        for batch in self._batches(texts, units):
            yield from self._sentences(batch) if units == "sentences" else self.parser.segment(batch)

    def prepare(self, text: str | Document) -> Document:
        """The text as a document, or an `RstError` if this model must refuse it."""
        if not isinstance(text, str | Document):
            raise RstError(f"expected a string or a Document, not {type(text).__name__}")
        content = text if isinstance(text, str) else text.text
        if len(content) > MAX_CHARACTERS:
            raise RstError(f"{len(content):,} characters is over the limit of {MAX_CHARACTERS:,}; split the text")
        known = self.manifest.scripts
        foreign = {script: share for script, share in script_shares(content).items() if script not in known}
        if known and sum(foreign.values()) > 0.5:
            raise RstError(
                f"the text is mostly in {next(iter(foreign))} script, but the model {self.folder.name} was trained on "
                f"{' and '.join(known)}; use or train a model for this language"
            )
        return plain_document(text) if isinstance(text, str) else text

    def _batches(self, texts: Iterable[str | Document], units: Units) -> Iterator[list[Document]]:
        _check_choice("units", units, Units)
        batch: list[Document] = []
        characters = 0
        for text in _several(texts, "texts"):
            try:
                batch.append(self.prepare(text))
            except RstError:
                yield batch  # the good texts before a bad one still get their trees
                raise
            characters += len(batch[-1].text)
            if characters >= _BATCH_CHARACTERS or len(batch) == _BATCH_DOCUMENTS:
                yield batch
                batch, characters = [], 0
        yield batch

    def _sentences(self, documents: list[Document]) -> list[Document]:
        return [
            document.cut_at([*document.sentence_starts, *document.paragraph_starts])
            for document in self.parser.segment(documents)
        ]


def load(model: str | Path | None = None, device: Device = "auto") -> Pipeline:
    """A bundled model by name, or a model folder."""
    _check_choice("device", device, Device)
    folder = find_model(model or DEFAULT_MODEL)
    manifest = read_manifest(folder)
    return Pipeline(load_parser(folder, manifest, device), manifest, folder)


def _several(items: Iterable[Item], kind: str) -> Iterable[Item]:
    if isinstance(items, str):
        raise RstError(f"expected a list of {kind}, not one string; put it in a list")
    return items


def _check_choice(name: str, value: str, choices: object) -> None:
    if value not in get_args(choices):
        raise RstError(f"{name} cannot be {value!r}; use one of {', '.join(get_args(choices))}")
