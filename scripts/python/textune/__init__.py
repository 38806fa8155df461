"""Measures whether GPU textures or plain global loads are faster. See docs/python.md."""

from textune._measure import sweep, tune
from textune._program import Error
from textune._results import Results, load

__all__ = ["Error", "Results", "load", "sweep", "tune"]
