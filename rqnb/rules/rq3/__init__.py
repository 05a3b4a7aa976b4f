"""RuneQuest 3: the base game that both posts change, and its own classic round."""
