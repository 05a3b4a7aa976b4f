"""All the rules that do not depend on how time is kept."""

from rqnb.rules.advancement import Advancement
from rqnb.rules.bleeding import Bleeding
from rqnb.rules.clock_only import ClockOnly
from rqnb.rules.first_aid import FirstAid
from rqnb.rules.fumbles import Fumbles
from rqnb.rules.luck import Luck
from rqnb.rules.recruiting import Recruiting
from rqnb.rules.riding import Riding


class Rules(ClockOnly, Recruiting, Advancement, Bleeding, Fumbles, Luck, Riding, FirstAid):
    """Blows, wounds, spells and Osborn's additions. Each way of keeping time builds on this."""
