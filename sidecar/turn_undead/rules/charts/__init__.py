"""Turning by chart: the procedure, reading a chart, and a file for each book."""
