"""Measures whether GPU textures or plain global loads are faster. See docs/python.md."""

from textune._compare import Comparison, compare
from textune._function import Bound, Function
from textune._measure import sample, sweep, tune
from textune._program import Error
from textune._results import Results, emit, load

__all__ = [
    "Bound",
    "Comparison",
    "Error",
    "Function",
    "Results",
    "compare",
    "emit",
    "load",
    "sample",
    "sweep",
    "tune",
]
