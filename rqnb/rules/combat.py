"""All the rules that do not depend on how time is kept."""

from rqnb.rules.advancement import Advancement
from rqnb.rules.bleeding import Bleeding
from rqnb.rules.first_aid import FirstAid
from rqnb.rules.fumbles import Fumbles
from rqnb.rules.gm import GameMaster
from rqnb.rules.luck import Luck


class Rules(GameMaster, Advancement, Bleeding, Fumbles, Luck, FirstAid):
    """Blows, wounds, spells and Osborn's additions. Each way of keeping time builds on this."""
