"""Documents, trees and the operations on them. Nothing here reads files or loads a model."""
