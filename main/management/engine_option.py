"""The `--engine` option of the commands that read a file."""

from argparse import ArgumentParser

from django.core.management import CommandError

from engine.contract import Engine
from engine.registry import UnknownEngine, get_engine
from main.presentation import FLAGSHIP


def add_engine_option(parser: ArgumentParser) -> None:
    parser.add_argument("--engine", default=FLAGSHIP, help="the simulation that it is for (default: %(default)s)")


def chosen_engine(key: str) -> Engine:
    try:
        return get_engine(key)
    except UnknownEngine as error:
        raise CommandError(error) from None
