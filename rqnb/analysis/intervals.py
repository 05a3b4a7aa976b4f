"""95% intervals, from sums."""

from math import sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)
Interval = tuple[float, float]


def of_share(count: int, fights: int) -> Interval:
    """Wilson's, which stays honest near 0 and 1."""
    middle = (count + Z * Z / 2) / (fights + Z * Z)
    half = Z * sqrt(count * (fights - count) / fights + Z * Z / 4) / (fights + Z * Z)
    return 0.0 if not count else middle - half, 1.0 if count == fights else middle + half


def of_mean(total: float, squares: float, fights: int) -> Interval:
    mean = total / fights
    variance = max(0.0, squares - total * mean) / max(1, fights - 1)
    half = Z * sqrt(variance / fights)
    return mean - half, mean + half


def of_paired_shares(gained: int, lost: int, fights: int) -> Interval:
    """Agresti and Min's: half a fight is added to each cell, as few results may differ."""
    seen = (gained - lost) / fights
    fights += 2
    middle = (gained - lost) / fights
    half = Z * sqrt(gained + lost + 1 - (gained - lost) ** 2 / fights) / fights
    return max(-1.0, min(seen, middle - half)), min(1.0, max(seen, middle + half))
