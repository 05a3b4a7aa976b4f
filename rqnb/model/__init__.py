"""Data with no rules: dice, characters, the state of a fight and its history."""
