"""Whether each number in a report comes from its sources."""
