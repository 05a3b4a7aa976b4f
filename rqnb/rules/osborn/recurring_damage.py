"""Bleeding, asphyxiation and the like: each falls every 12 strike ranks from its own start."""

from rqnb.engine.options import Option

SPAN = (1, 1_000)
BLEED_EVERY = Option(12, "Strike ranks between the ticks of a bleeding wound.", between=SPAN)
HAZARD_EVERY = Option(12, "Strike ranks between ticks of other recurring damage.", between=SPAN)
