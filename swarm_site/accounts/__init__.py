"""People's accounts, passwords and API tokens."""
