"""Kelwyn Osborn's post of 21 January 1991. Read the files in this order:

- `roundless`: the sum for a blow, missiles, the 12-SR clocks, parrying, splitting and mastery
- `bleeding`, `aiming`, `advancement` and `luck`: his four additions, which fit any system

`clock` holds no figure of his: it puts the sums of `roundless` on the agenda.
"""
