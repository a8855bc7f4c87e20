"""A population in which strategies that score well become more common."""

import numpy as np
from numpy.typing import NDArray


def evolve(payoffs: NDArray[np.float64], generations: int) -> NDArray[np.float64]:
    """Each strategy's share in each generation, from equal shares in generation 0.

    `payoffs[a, b]` is what a scores against b. A share grows in proportion to its score against the whole
    population. If any score is negative, all are counted from the lowest.
    """
    payoffs = payoffs - min(0, payoffs.min())
    shares = np.full((generations + 1, len(payoffs)), 1 / len(payoffs))
    for generation, parents in enumerate(shares[:-1], start=1):
        offspring = parents * (payoffs * parents).sum(axis=1)
        shares[generation] = offspring / offspring.sum() if offspring.any() else parents
    return shares
