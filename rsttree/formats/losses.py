"""What a tree has that a format cannot hold."""

from enum import Flag, auto

from rsttree.core.document import Document
from rsttree.core.tree import Added, Tree
from rsttree.errors import log
from rsttree.formats.edus import PARAGRAPH_OPENER


class Feature(Flag):
    RELATIONS = auto()
    SECONDARY_EDGES = auto()
    SIGNALS = auto()
    SENTENCES = auto()
    PARAGRAPHS = auto()
    CONFIDENCE = auto()
    BINARIZATION_MARKS = auto()


def lost_features(item: Tree | Document, held: Feature) -> Feature:
    document = item.document if isinstance(item, Tree) else item
    present = {
        Feature.SENTENCES: len(document.sentence_starts) > 1,
        Feature.PARAGRAPHS: not all(PARAGRAPH_OPENER.match(document.text, at) for at in document.paragraph_starts[1:]),
    }
    if isinstance(item, Tree):
        present |= {
            Feature.RELATIONS: bool(item.branches),
            Feature.SECONDARY_EDGES: bool(item.secondary_edges),
            Feature.SIGNALS: bool(item.signals),
            Feature.CONFIDENCE: any(node.confidence is not None for node in item.branches),
            Feature.BINARIZATION_MARKS: any(node.added is Added.BINARIZATION for node in item.branches),
        }
    return Feature(sum(feature.value for feature, found in present.items() if found)) & ~held


def report_losses(format: str, lost: Feature) -> None:
    if lost:
        names = ", ".join(str(feature.name).lower().replace("_", " ") for feature in lost)
        log.warning("%s does not hold %s; json keeps everything", format, names)
