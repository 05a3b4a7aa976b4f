"""A fight's panel, and all of it that is always in view."""
