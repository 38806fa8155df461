"""Draws `textune report`. Nothing here is part of the Python API."""
