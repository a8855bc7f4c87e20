"""A fixed order of triplets, as a gene."""

from itertools import permutations

from engine.genes import Gene, Genome
from engine.mod10.bots import FixedOrder
from engine.mod10.cards import TRIPLETS
from engine.text import gettext_noop

_ORDERS = list(permutations(TRIPLETS))

FIXED_ORDER = Genome(
    "fixed-order",
    gettext_noop("When a pile offers more than one triplet, it always prefers them in the same order."),
    [
        Gene(
            "order",
            1,
            len(_ORDERS),
            1,
            gettext_noop(
                "A triplet is the newest card with the two oldest (old), with the second-newest and the oldest "
                "(mixed), or with the two next newest (new)."
            ),
            whole=True,
            label=gettext_noop("Order of preference"),
            choices=[" → ".join(order) for order in _ORDERS],
        )
    ],
    lambda genes: FixedOrder(_ORDERS[int(genes["order"]) - 1]),
)
