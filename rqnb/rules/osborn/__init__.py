"""Kelwyn Osborn's post of 21 January 1991. Read the files in this order:

- `roundless`: the sum for a blow, missiles, the 12-SR clocks, parrying, splitting and mastery
- `bleeding`, `aiming`, `advancement` and `luck`: his four additions, which fit any system

`clock` holds no figure of his: it puts the sums of `roundless` on the agenda. Two of his rules
are in the base game's files: First Aid closes a wound for good in rq3/actions/first_aid.py, and
rq3/skills.py gives the tick for each skill that is tried.
"""
