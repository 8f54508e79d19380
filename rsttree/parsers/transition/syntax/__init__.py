"""Words, tags, dependencies and biaffine states from a Stanza pipeline. Nothing else uses Stanza."""

from rsttree.parsers.transition.syntax.analyser import Analyser

__all__ = ["Analyser"]
