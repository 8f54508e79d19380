"""A loaded model: text to EDUs to a tree, one document or a stream of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import get_args

from rsttree.choices import Device, Units
from rsttree.core.document import Document, check_length
from rsttree.core.layout import plain_document
from rsttree.core.scripts import script_shares
from rsttree.core.tree import Tree
from rsttree.errors import RstError
from rsttree.parsers.folder import Manifest, find_model, load_parser, read_manifest
from rsttree.parsers.protocol import Item, Parser

DEFAULT_MODEL, CHINESE_MODEL = "en-base", "zh-base"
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
        _check_choice("units", units, Units)
        return self._map(
            texts, lambda parser, batch: parser.parse(batch if units == "edus" else _sentences(parser, batch))
        )

    def segment_all(self, texts: Iterable[str | Document], units: Units = "edus") -> Iterator[Document]:
        _check_choice("units", units, Units)
        return self._map(
            texts, lambda parser, batch: parser.segment(batch) if units == "edus" else _sentences(parser, batch)
        )

    def prepare(self, text: str | Document) -> Document:
        """The text as a document, or an `RstError` if it must be refused."""
        return self._admit(text)[1]

    def _admit(self, text: str | Document) -> tuple[Parser, Document]:
        if not isinstance(text, str | Document):
            raise RstError(f"expected a string or a Document, not {type(text).__name__}")
        check_length(len(text if isinstance(text, str) else text.text))
        document = plain_document(str(text)) if isinstance(text, str) else text
        return self._parser_for(script_shares(document.text)), document

    def _parser_for(self, shares: dict[str, float]) -> Parser:
        known = self.manifest.scripts
        foreign = {script: share for script, share in shares.items() if script not in known}
        if known and sum(foreign.values()) > 0.5:
            raise RstError(
                f"the text is mostly in {next(iter(foreign))} script, but the model {self.folder.name} was trained on "
                f"{' and '.join(known)}; use or train a model for this language"
            )
        return self.parser

    def _map(
        self, texts: Iterable[str | Document], work: Callable[[Parser, list[Document]], Sequence[Item]]
    ) -> Iterator[Item]:
        for batch in self._batches(texts):
            parsers = {id(parser): parser for parser, _ in batch}
            results = {
                key: iter(work(parser, [document for chosen, document in batch if chosen is parser]))
                for key, parser in parsers.items()
            }
            yield from (next(results[id(parser)]) for parser, _ in batch)

    def _batches(self, texts: Iterable[str | Document]) -> Iterator[list[tuple[Parser, Document]]]:
        batch: list[tuple[Parser, Document]] = []
        characters = 0
        for text in _several(texts, "texts"):
            try:
                batch.append(self._admit(text))
            except RstError:
                yield batch  # the good texts before a bad one still get their trees
                raise
            characters += len(batch[-1][1].text)
            if characters >= _BATCH_CHARACTERS or len(batch) == _BATCH_DOCUMENTS:
                yield batch
                batch, characters = [], 0
        yield batch


class DefaultPipeline(Pipeline):
    """Hands each text to the bundled model for its language. That for `sample` is loaded now, the other if needed."""

    def __init__(self, device: Device, sample: str = "") -> None:
        name = _default_model(script_shares(sample))
        first = load(name, device)
        super().__init__(first.parser, first.manifest, first.folder)
        self._device = device
        self._loaded: dict[str, Pipeline | str] = {name: first}
        """Or why it cannot be had, so that a failed download is not tried for each document."""

    def _parser_for(self, shares: dict[str, float]) -> Parser:
        name = _default_model(shares)
        if name not in self._loaded:
            try:
                self._loaded[name] = load(name, self._device)
            except RstError as error:
                self._loaded[name] = str(error)
        if isinstance(model := self._loaded[name], str):
            raise RstError(model)
        return model._parser_for(shares)


def _default_model(shares: dict[str, float]) -> str:
    return CHINESE_MODEL if shares.get("Han", 0) > 0.5 else DEFAULT_MODEL


def load(model: str | Path | None = None, device: Device = "auto") -> Pipeline:
    """A bundled model by name, or a model folder. With none, each text goes to the model for its language."""
    _check_choice("device", device, Device)
    if not model:
        return DefaultPipeline(device)
    folder = find_model(model)
    manifest = read_manifest(folder)
    return Pipeline(load_parser(folder, manifest, device), manifest, folder)


def _sentences(parser: Parser, documents: list[Document]) -> list[Document]:
    return [
        document.cut_at([*document.sentence_starts, *document.paragraph_starts])
        for document in parser.segment(documents)
    ]


def _several(items: Iterable[Item], kind: str) -> Iterable[Item]:
    if isinstance(items, str):
        raise RstError(f"expected a list of {kind}, not one string; put it in a list")
    return items


def _check_choice(name: str, value: str, choices: object) -> None:
    if value not in get_args(choices):
        raise RstError(f"{name} cannot be {value!r}; use one of {', '.join(get_args(choices))}")
