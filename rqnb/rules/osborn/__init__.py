"""Kelwyn Osborn's post of 21 January 1991, a file for each of its paragraphs.

In its order: clock, missiles, recurring_damage, fatigue, parrying, bleeding, aiming, splitting,
mastery, luck and advancement. `roundless` gathers those that belong to his way of keeping time.
"""
