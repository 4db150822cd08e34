"""Finds where a game breaks the contract, each time with the shortest moves that show it."""

from outplay.checking.report import Problem, Report, check

__all__ = ["Problem", "Report", "check"]
