"""Osborn's fatigue: a point every 12 strike ranks, counted from his own entry into the fight."""

from rqnb.engine.options import Option
from rqnb.rules.osborn.recurring_damage import SPAN

FATIGUE_EVERY = Option(12, "Strike ranks between losses of a fatigue point.", between=SPAN)
