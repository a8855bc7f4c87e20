"""The command line of `mvsim lab`."""

import argparse
import os
from collections.abc import Sequence
from typing import Any, NoReturn

from engine.lab import breeding, plans, recipe, tournaments
from engine.lab.errors import LabError
from engine.lab.kit import kit_for
from engine.lab.options import typed_value
from engine.lab.series import series_of
from engine.lab.setup import find_engine
from engine.registry import engines, name_of, split_name, versions_of
from engine.text import quoted

COMMANDS = {
    "simulate": "Play many games with a bot, and count how they end",
    "tournament": "Rank bots against each other",
    "evolve": "Breed a champion from a bot that has genes",
    "analyze": "Report on saved results, from files or a pipe",
}
KIT_OPTION = "kit option "
"""Keeps an engine's options apart from the lab's own."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise LabError(f"{message[0].upper()}{message[1:]}. See: {self.prog} --help")


def overview() -> str:
    commands = "\n".join(f"  mvsim lab {name:<12}{words}" for name, words in COMMANDS.items())
    return (
        f"The lab plays an engine with bots. Installed: {_engine_names()}.\n\n{commands}\n\n"
        "`mvsim lab COMMAND ENGINE --help` lists the options, with that engine's bots and scenarios."
    )


def parse(command: str, words: Sequence[str]) -> argparse.Namespace:
    """`options` holds those of the engine's own that were given."""
    if command not in COMMANDS:
        raise LabError(f"There is no command {quoted(command)}. The commands are: {', '.join(COMMANDS)}.")
    parser = Parser(prog=f"mvsim lab {command}", description=f"{COMMANDS[command]}.", allow_abbrev=False)
    {"simulate": _simulate, "tournament": _tournament, "evolve": _evolve, "analyze": _analyze}[command](parser)
    _playing(parser, hidden=command == "analyze")
    _output(parser)
    if command != "analyze":
        _engines_own(parser, command, words)
    arguments = parser.parse_intermixed_args(words)
    given = vars(arguments).items()
    arguments.options = {key.removeprefix(KIT_OPTION): value for key, value in given if key.startswith(KIT_OPTION)}
    return arguments


def _engine_names() -> str:
    return ", ".join(name_of(engine) if versions_of(engine.key)[1:] else engine.key for engine in engines())


def _simulate(parser: Parser) -> None:
    add = parser.add_argument
    add("engine", metavar="ENGINE", help=_engine_names())
    add("--games", metavar="N", help=f"how many to play (default: {plans.DEFAULT_GAMES:,})")
    add("--bot", help="a name, FILE.py, FILE.py:FUNCTION or a champion's FILE.json")
    add("--against", metavar="BOT", help="play each game again with this bot, and compare the two")
    add("--opponents", metavar="A,B,...", default=(), help="the bots in the other seats, which rotate")
    swept = (
        "play each value on the same luck; NAME may be state, bot or opponents, and a value FROM:TO:STEP; repeatable"
    )
    add("--sweep", metavar="NAME=A,B,...", action="append", type=_assignment, help=swept)
    add("--record", metavar="X,Y,...", action="append", help="keep these series by round")
    add(
        "--outcome",
        metavar="NAME",
        help="what to compare: score, turns, an ending, SERIES, SERIES:mean or SERIES:total",
    )
    add("--games-csv", metavar="FILE", help="write a row for each game; - is standard output")
    add("--rounds-csv", metavar="FILE", help="write the recorded series, a row for each round of each game")
    add("--trace", action="store_true", help="show each game step by step")


def _tournament(parser: Parser) -> None:
    add = parser.add_argument
    add("engine", metavar="ENGINE", help=_engine_names())
    add("--bots", metavar="A,B,...", help="names or files (default: all of the engine's)")
    add("--games", metavar="N", help=f"for each seating (default: {tournaments.DEFAULT_GAMES}, or the engine's own)")
    add("--trueskill", action="store_true", help="rate the bots at small random tables, with --games for each bot")


def _evolve(parser: Parser) -> None:
    add = parser.add_argument
    add("engine", metavar="ENGINE", help=_engine_names())
    add("--out", metavar="FILE", help="write the champion as a .json file, which --bot takes")
    add("--genome", metavar="NAME", help="which of the engine's to evolve (default: its first)")
    add("--population", metavar="N", help="bots in the pool (default: 60, or 24 for a slow engine)")
    add("--generations", metavar="N", help="(default: 30, or 10)")
    add("--games", metavar="N", help="for each bot in each generation (default: 12, or 4)")
    add("--playoff", metavar="N", help="games for each finalist (default: 200, or 20)")
    add("--judge", metavar="N", help="games for the champion on fresh luck (default: 1,000, or 100)")
    add("--opponents", metavar="A,B,...", default=(), help="the field to play (default: each other, or alone)")
    add("--fitness", metavar="mean|trueskill", help=f"how games rank the pool (default: {recipe.DEFAULT_FITNESS})")
    add("--result", metavar="ending|score", help="what counts: the hoped-for ending and then the score, or the score")
    add("--mutation", metavar="SHARE", help=f"a typical step, of a gene's range (default: {breeding.MUTATION})")
    add("--include", metavar="A,B,...", default=(), help="put “defaults” or champions' files in the first pool")
    add("--checkpoint", metavar="FILE", help="save each generation here, and resume from it if it exists")


def _analyze(parser: Parser) -> None:
    add = parser.add_argument
    add("files", metavar="FILE", nargs="*", help="saved JSON, a CSV of games, or lines such as “Win 244”; - is a pipe")
    add("--engine", help="whose results they are, if the outcomes leave a doubt")


def _playing(parser: Parser, hidden: bool) -> None:
    """Every command accepts these, so that a script can pass them to all."""

    def add(flag: str, metavar: str, words: str, **more: Any) -> None:
        parser.add_argument(flag, metavar=metavar, help=argparse.SUPPRESS if hidden else words, **more)

    add("--seed", "N", "repeats a run exactly (default: a new one, which is printed)")
    add("--workers", "N", "processes (default: one for each core)", type=int)
    scheduler = os.environ.get("MVSIM_SCHEDULER")
    add("--scheduler", "ADDRESS", "play on a Dask cluster (default: MVSIM_SCHEDULER, if set)", default=scheduler)
    add("--state", "FILE", "a starting state's file, or a scenario's key")
    add("--set", "NAME=VALUE", "change a variable or coefficient; may be repeated", action="append", type=_setting)


def _output(parser: Parser) -> None:
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print everything as JSON")
    formats.add_argument("--csv", action="store_true", help="print one table as CSV: the first, or that of --table")
    parser.add_argument("--table", metavar="TITLE", help="print only the table whose title starts so")
    parser.add_argument("--plot", metavar="FILE", help="draw a figure, as .png, .svg or .pdf")


def _engines_own(parser: Parser, command: str, words: Sequence[str]) -> None:
    names = (word for word in words if versions_of(split_name(word)[0]))
    key = words[0] if words and not words[0].startswith("-") else next(names, None)
    if key is None:
        return
    engine = find_engine(key)
    parser.prog += f" {key}"
    parser.usage = "%(prog)s [options]"
    scenarios = ", ".join(scenario.key for scenario in engine.scenarios)
    parser.epilog = f"Bots: {', '.join(engine.bots)}. Scenarios: {scenarios}."
    if command == "simulate" and {"-h", "--help"} & set(words):
        parser.epilog += f" Series: {', '.join(series_of(engine, engine.default_state()))}."
    if command == "evolve":
        parser.epilog += f" Genomes: {', '.join(genome.name for genome in engine.genomes) or 'none'}."
    group = parser.add_argument_group(f"options of {key}")
    for option in kit_for(engine).options(command):
        kind: dict[str, Any] = {"metavar": option.metavar} if option.parse else {"action": "store_true"}
        flag, text = f"--{option.name.replace('_', '-')}", option.help.replace("%", "%%")
        group.add_argument(flag, dest=KIT_OPTION + option.name, default=argparse.SUPPRESS, help=text, **kind)


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not (name and equals):
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not NAME=VALUE")
    return name, value


def _setting(text: str) -> tuple[str, Any]:
    name, value = _assignment(text)
    return name, typed_value(value)
