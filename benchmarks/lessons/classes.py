"""What a class of thirty sees in each lesson of the gallery. Bots stand in for the students."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, pairwise
from random import Random
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from benchmarks.lessons.games import FIRST_SEED, VILLAGE, Finding, histories, part_of, seeds
from benchmarks.lessons.goods import WithNets
from engine.contract import Bot, Engine, State
from engine.genes import Genome
from engine.lab import simulate
from engine.lab.kit import kit_for
from engine.lab.league import play_league
from engine.lab.players import Player
from engine.lab.runner import Runner
from engine.lab.statistics import welch_interval
from engine.registry import get_engine
from engine.schedule import Schedule
from engine.table import Table
from engine.village.v2 import steward
from main.lessons import catalogue

STUDENTS = 30
MOSTLY = 0.8
PARTNERS = (
    *("tit-for-tat", "generous-tit-for-tat", "grudger", "win-stay-lose-shift", "tit-for-two-tats"),
    *("joss", "prober", "cooperator", "defector", "random"),
)


def shipped(key: str) -> tuple[Engine, State]:
    configuration, _slash, name = key.partition("/")
    engine = get_engine("@".join(configuration.rsplit("-", 1)))
    return engine, engine.starting_state(next(one for one in engine.scenarios if one.key == name))


def ordinary_student(chance: Random, buys_oxen: bool) -> Bot:
    """The novice, with each of its poor habits mended one time in three."""
    novice, good = vars(steward.novice.habits), steward.GENOME.defaults()
    habits = {name: good[name] if chance.random() < 1 / 3 else novice[name] for name in good}
    oxen = {"dearest_purchase": good["dearest_purchase"], "savings": 0} if buys_oxen else {"dearest_purchase": 0.5}
    return steward.Steward(habits | oxen)


def is_clearly_higher(ours: Sequence[float], theirs: Sequence[float]) -> bool:
    """Whether the interval that a class's debrief shows lies above 0."""
    interval = welch_interval(ours, theirs)
    return interval is not None and interval[0] > 0


class Arm(NamedTuple):
    scores: list[float]
    livings: list[float]
    """As each game last stood, which is what a class's debrief compares."""
    with_oxen: int


def _arm(start: State, chance: Random, buyers: float, seed: int) -> Arm:
    """One student in ten never changes the plan. Of the others, the share of `buyers` buy oxen if they can."""
    scores, livings, with_oxen = [], [], 0
    for _student in range(STUDENTS // 2):
        bot = VILLAGE.bots["idle"] if chance.random() < 0.1 else ordinary_student(chance, chance.random() < buyers)
        history = next(histories(start, bot, range(seed, seed + 1)))
        scores.append(history[-1]["score"])
        livings.append(history[-1]["living"])
        with_oxen += "oxen" in history[-1]["equipment"]
    return Arm(scores, livings, with_oxen)


def _trial(buyers: float, seed: int) -> list[Arm]:
    """Without the gift and with it, under the same luck."""
    chance = Random(seed)
    return [_arm(shipped(key)[1], chance, buyers, seed) for key in catalogue.POVERTY_TRAP.states]


def the_trial(games: int) -> Iterator[Finding]:
    classes = part_of(games, 5)
    for buyers, who in ((0, "nobody"), (0.5, "half"), (1, "everyone")):
        trials = [_trial(buyers, seed) for seed in seeds(classes)]
        gains = [fmean(gift.scores) - fmean(none.scores) for none, gift in trials]
        ratios = [fmean(gift.livings) / max(1, fmean(none.livings)) for none, gift in trials]
        in_score = sum(is_clearly_higher(gift.scores, none.scores) for none, gift in trials)
        in_living = sum(is_clearly_higher(gift.livings, none.livings) for none, gift in trials)
        higher = sum(ratio > 1 for ratio in ratios)
        goal, holds = {
            "nobody": ("living is under 1.5 times", median(ratios) < 1.5),
            "half": (f"living is higher in {MOSTLY:.0%}", higher >= MOSTLY * classes),
            "everyone": (f"living is clearly higher in {MOSTLY:.0%}", in_living >= MOSTLY * classes),
        }[who]
        yield Finding(
            f"A class's trial of the gift, if {who} would buy oxen",
            f"of {classes} classes, the score is {median(gains):+.1f}, higher in {sum(gain > 0 for gain in gains)} and "
            f"clearly in {in_score}; final living is {median(ratios):.2f} times, higher in {higher} and clearly in "
            f"{in_living}; {sum(none.with_oxen for none, _gift in trials)} students got oxen without the gift",
            goal,
            holds,
        )


def _lake_and_score(rule: str, greedy: int, games: int) -> tuple[float, float]:
    """The second game is the first one's state with its rule switched, as the lesson has it."""
    start = VILLAGE.switched(shipped(catalogue.COMMONS.states[0])[1], {"commons_rule": rule})
    lakes, scores = [], []
    for seed in seeds(games):
        table = Table.begin(VILLAGE, start, seed)
        table.play_out(lambda _state, seat: VILLAGE.bots["greedy" if seat < greedy else "conditional"])
        lakes.append(table.state["variables"]["fish_stock"] / start["coefficients"]["fish_capacity"])
        scores += [VILLAGE.result(table.state, seat).score for seat in range(VILLAGE.seats(start))]
    return fmean(lakes), fmean(scores)


def a_mixed_table(games: int) -> Iterator[Finding]:
    for greedy in range(4):
        lake, score = _lake_and_score("open", greedy, part_of(games, 10))
        kept, governed = _lake_and_score("wardens", greedy, part_of(games, 10))
        is_open_lost, is_governed_lost = greedy >= 2, greedy >= 3
        yield Finding(
            f"The commons, with {greedy} greedy among five families",
            f"the lake ends {lake:.0%} full, with scores of {score:.1f}; under wardens, {kept:.0%} and {governed:.1f}",
            "under a tenth with two greedy, or with three under wardens",
            (lake < 0.1, kept < 0.1) == (is_open_lost, is_governed_lost),
        )


def nets_for_a_novice(games: int) -> Iterator[Finding]:
    start, rows = shipped(catalogue.MALARIA.states[0])[1], []
    for nets in range(3):
        played = list(histories(start, WithNets(VILLAGE.bots["novice"], nets), seeds(part_of(games, 2))))
        seasons = [season for history in played for season in history]
        sick = sum("malaria" in ledger["illnesses"] for season in seasons for ledger in season["health_ledgers"])
        infected = fmean(season["village_infected"] / season["village_population"] for season in seasons)
        rows.append((sick / len(played), infected, fmean(history[-1]["score"] for history in played)))
    yield Finding(
        "Nets help a novice's family, and its village",
        "with 0, 1 and 2 nets: "
        + "; ".join(
            f"{sick:.1f} person-seasons, {share:.0%} infected, score {score:.1f}" for sick, share, score in rows
        ),
        "less malaria in both with each",
        all(more[0] > fewer[0] and more[1] > fewer[1] for more, fewer in pairwise(rows)),
    )


def partners_and_noise(games: int) -> Iterator[Finding]:
    """Tit for tat sits with five strategies drawn from PARTNERS."""
    engine, start = shipped(catalogue.DILEMMA.states[0])
    cooperating = {}
    own: dict[float, list[float]] = {}
    for noise in (0, 0.1):
        shares, own[noise] = [], []
        for seed in seeds(games):
            names = ["tit-for-tat", *Random(seed).choices(PARTNERS, k=engine.seats(start) - 1)]
            table = Table.begin(engine, engine.switched(start, {"noise": noise}), seed)
            while not table.finished:
                for seat in engine.to_move(table.state):
                    table.move_bot(seat, engine.bots[names[seat]])
                shares.append(engine.table_series(table.state)["pairs_cooperating"])
            own[noise].append(engine.result(table.state, 0).score / table.steps)
        cooperating[noise] = fmean(shares)
    low, high = np.percentile(own[0], [10, 90])
    yield Finding(
        "One strategy's score depends on its partners",
        f"tit for tat earns {low:.2f} to {high:.2f} points a turn at the middle 80% of tables",
        "a fifth more at the top",
        high > 1.2 * low,
    )
    yield Finding(
        "Noise breaks up cooperation",
        f"both cooperate in {cooperating[0]:.0f}% of turns, and in {cooperating[0.1]:.0f}% with noise of 0.1",
        "at least 10 points fewer",
        cooperating[0.1] < cooperating[0] - 10,
    )


def _guess(genome: Genome, chance: Random, share: float) -> Bot:
    """That share of its genes are drawn at random."""
    drawn = {
        gene.name: chance.randint(int(gene.low), int(gene.high)) if gene.whole else chance.uniform(gene.low, gene.high)
        for gene in genome.genes
        if chance.random() < share
    }
    return genome.bot(genome.defaults() | drawn)


def _entries(genomes: Sequence[Genome], count: int, seed: int, share: float) -> list[Player]:
    chance = Random(seed)
    return [Player(f"Entry {n}", _guess(genome, chance, share)) for n, genome in zip(range(count), cycle(genomes))]


def _ranks(cup: catalogue.Cup, players: Sequence[Player], seed: int) -> Mapping[str, int]:
    engine, start = shipped(cup.state)
    schedule = Schedule(engine, start, len(players), cup.rounds, seed, cup.is_ladder, True)
    return {
        players[row["player"]].name: row["rank"] for row in play_league(schedule, players, 180, Runner(1))["ranking"]
    }


def the_field_decides(games: int) -> Iterator[Finding]:
    cup = catalogue.COOPERATION_CUP
    engine, classes = shipped(cup.state)[0], part_of(games, 10)
    house = [Player(name) for name in engine.house_bots]
    three = [Player(name) for name in ("tit-for-tat", "defector", "random")]
    for field, share, bots in (
        ("random entries", 1, three),
        ("variations on tit for tat, and the house", 1 / 3, house),
    ):
        cups = [_ranks(cup, _entries(engine.genomes, STUDENTS, seed, share) + bots, seed) for seed in seeds(classes)]
        ahead = sum(ranks["tit-for-tat"] < ranks["defector"] for ranks in cups)
        usual = ", ".join(f"{one.name} {median(ranks[one.name] for ranks in cups):g}" for one in three)
        yield Finding(
            f"The cup, among {field}",
            f"median ranks of {STUDENTS + len(bots)}: {usual}; "
            f"tit for tat is ahead of the defector in {ahead} of {classes}",
            "in none" if bots is three else "in all",
            ahead == (0 if bots is three else classes),
        )


def five_deals_each(games: int) -> Iterator[Finding]:
    (engine, start), classes = shipped(catalogue.MOD10.states[0]), 10 * games
    deals = np.arange(FIRST_SEED, FIRST_SEED + classes * STUDENTS * 5, dtype=np.uint64)
    endings = kit_for(engine).play(start, [engine.bots["standard"]], deals).endings
    wins = (endings == list(engine.endings).index("win")).reshape(classes, -1).sum(axis=1)
    low, high = np.percentile(wins, [5, 95])
    yield Finding(
        "A class's 150 deals give only a rough estimate",
        f"{low:g} to {high:g} wins in the middle 90% of {classes:,} classes, and none in {(wins == 0).mean():.0%}",
        "1 to 7, give or take one",
        abs(low - 1) <= 1 and abs(high - 7) <= 1,
    )


def looking_ahead(games: int) -> Iterator[Finding]:
    """The run that the instructor projects."""
    engine, start = shipped(catalogue.MOD10.states[0])
    deals, bots = 10_000 * games, {"bot": ["standard", "lookahead"]}
    standard, lookahead = simulate(engine, deals, state=start, sweep=bots, outcome="win", seed=1, workers=1).treatments
    odds, gain = 1 / standard.fraction("win"), lookahead.difference()
    low, high = gain.interval or (0, 0)
    yield Finding(
        "Skill in Mod10 is real, and too small to notice",
        f"in {deals:,} deals, one in {odds:.1f} is won; looking ahead wins {10_000 * (gain.mean or 0):.1f} more in "
        f"10,000 ({10_000 * low:.1f} to {10_000 * high:.1f})",
        "one in 42 to 44; clearly more, but under 10",
        42 < odds < 44 and 0 < low < high < 0.001,
    )


def luck_and_skill_in_risk(games: int) -> Iterator[Finding]:
    engine, start = shipped(catalogue.RISK.states[0])
    played, won = np.array(seeds(10 * games), np.uint64), []
    for name in engine.ladder:
        endings = kit_for(engine).play(start, [engine.bots[name], *[engine.bots["random"]] * 2], played).endings
        won.append((endings[:, 0] == list(engine.endings).index("win")).mean())
    yield Finding(
        "One short game of Risk says little about skill",
        "wins: " + ", ".join(f"{name} {share:.0%}" for name, share in zip(engine.ladder, won, strict=True)),
        "rising, and random wins over a tenth",
        0.1 < won[0] < won[1] < won[2],
    )


def the_ladder(games: int) -> Iterator[Finding]:
    """Each class's ladder is run twice, under different luck."""
    cup = catalogue.GENERALS_LADDER
    engine, moved, champion = shipped(cup.state)[0], [], []
    for seed in seeds(part_of(games, 50)):
        players = _entries(engine.genomes, STUDENTS, seed, 1 / 5) + [Player(name) for name in engine.ladder]
        first, second = _ranks(cup, players, seed), _ranks(cup, players, seed + games)
        moved += [abs(first[name] - second[name]) for name in first]
        champion += [first["champion"], second["champion"]]
    yield Finding(
        "The ladder finds the champion, but not the order of neighbours",
        f"of {len(players)}, the champion is ranked {min(champion)} to {max(champion)}; under other luck an entry "
        f"moves {fmean(moved):.1f} places on average",
        "in the top five; at least one",
        max(champion) <= 5 and fmean(moved) >= 1,
    )
