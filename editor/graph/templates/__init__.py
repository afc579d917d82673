"""Prompt templates: Jinja, with bounds on time and size, and with braces that are plainly not tags left alone."""
