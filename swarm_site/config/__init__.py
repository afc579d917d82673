"""The parts of `settings.py` that are worked out from the environment and the data folder."""
