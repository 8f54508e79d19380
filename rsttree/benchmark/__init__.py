"""Models and other tools' predictions, side by side on one corpus."""
