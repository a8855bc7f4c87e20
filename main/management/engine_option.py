"""The `--engine` option of the commands that read a file."""

from argparse import ArgumentParser

from django.core.management import CommandError
from django.core.management.base import OutputWrapper

from engine.contract import Engine
from engine.registry import UnknownEngine, get_engine, note_on_newer_version
from main.presentation import FLAGSHIP


def add_engine_option(parser: ArgumentParser, follows_file: bool = False) -> None:
    default = f"{FLAGSHIP}, in the version that the file names" if follows_file else FLAGSHIP
    words = f"the simulation that it is for, as KEY or KEY@VERSION (default: {default})"
    parser.add_argument("--engine", default=None if follows_file else FLAGSHIP, help=words)


def chosen_engine(name: str, stderr: OutputWrapper) -> Engine:
    if note := note_on_newer_version(name):
        stderr.write(note, style_func=str)
    try:
        return get_engine(name)
    except UnknownEngine as error:
        raise CommandError(error) from None
