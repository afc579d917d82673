"""Prompt templates: Jinja with bounds on time and size, which leaves literal braces alone."""
