"""The tab "Try house rules"."""
