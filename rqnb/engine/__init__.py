"""What the rules run on: the agenda, the table, and what a rule and an action are."""
