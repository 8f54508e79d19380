"""Parser plug-ins: the protocol that they follow, their registry, and the model folder."""
