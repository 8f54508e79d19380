"""Pictures of trees: for the terminal, as an SVG diagram and as an HTML page."""
