"""Answers as text, Markdown, BBCode, JSON, charts and handouts."""
