"""Making a combatant's decisions when nobody else does."""
