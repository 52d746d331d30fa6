"""The benchmarks behind docs/results.md.

`table.py` lists them. Each is a function that takes a `Bench`, runs its trials on it, and reports its figures there.
"""
