"""Executable Markdown lessons in which no number can be wrong."""
