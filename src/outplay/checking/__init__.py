"""Finds where a game breaks the contract, each time with the shortest moves that show it."""

from outplay.checking.report import Note, Problem, Report, check

__all__ = ["Note", "Problem", "Report", "check"]
