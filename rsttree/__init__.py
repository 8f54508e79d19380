"""Rhetorical Structure Theory trees: parse, score, convert and draw them."""
