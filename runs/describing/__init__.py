"""From words to a graph."""
