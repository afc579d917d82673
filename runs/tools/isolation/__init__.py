"""Runs parsers and queries in a process of their own, the only place where time and memory can be bounded."""
