"""The parts of loaders.py."""
