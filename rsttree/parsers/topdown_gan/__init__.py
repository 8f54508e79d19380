"""The top-down parser of Zhang, Kong & Zhou (2021), with a segmenter on the same encoder pass."""

from rsttree.parsers.topdown_gan.parser import TopDownParser

__all__ = ["TopDownParser"]
