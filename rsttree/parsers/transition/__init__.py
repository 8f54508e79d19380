"""The transition parser of Li & Xiao (2020), with a segmenter on the same syntax."""

from rsttree.parsers.transition.parser import TransitionParser

__all__ = ["TransitionParser"]
