"""Exact odds and previews: the real rules, run for every way that the dice can fall."""
