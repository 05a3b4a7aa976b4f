"""The tab "Run the fight"."""
