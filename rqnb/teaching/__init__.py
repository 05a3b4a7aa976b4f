"""Exercises and drills. The engine works out every answer."""
