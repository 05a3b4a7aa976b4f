"""Newton's post of 17 December 1993: its phases, its movement, and its riders."""
