"""The tab "Add and edit"."""
