"""The tab "Save or open"."""
