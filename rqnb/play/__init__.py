"""Playing a fight: who answers the rules, and what is said about it."""
