import gc
import os
import signal
import socket
import sys
import threading
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError, call_command
from django.db import DatabaseError

from main import demo
from main.demo import bot_class, room
from main.lti.background import keeping_in_step
from main.management.commands.worker import add_scheduler_option, process_count
from main.matches.sweeper import sweeping
from main.serving.cores import cores_for, keep_on_core
from main.serving.keeper import Child, keeping, when_input_ends
from main.serving.listening import server_on
from main.serving.starting import only_one_starting

EVERY_INTERFACE = ("0.0.0.0", "::")


def port_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) <= 65535):
        raise ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)


class Command(BaseCommand):
    help = "Bring the database up to date, install what the engines ship, serve the site and run its jobs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add a demo course, with one-click sign-in on loopback")
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
        parser.add_argument("--port", type=port_number, default=8000, help="0 for any free one (default: %(default)s)")
        parser.add_argument("--no-worker", action="store_true", help="leave background jobs to `mvsim worker`")
        explanation = "processes that answer requests; one a core suits a large class (default: %(default)s)"
        parser.add_argument("--processes", metavar="N", type=process_count, default=1, help=explanation)
        add_scheduler_option(parser)
        parser.add_argument("--inherited-socket", type=int, help=SUPPRESS)
        parser.add_argument("--core", type=int, help=SUPPRESS)

    def handle(self, *args: Any, host: str, port: int, processes: int, **options: Any) -> None:
        settings.MVSIM_DEMO = options["demo"] and demo.is_loopback(host) and not settings.MVSIM_SITE_URL
        names = _names_of(host)
        settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, *names]
        if options["inherited_socket"] is not None:
            when_input_ends(lambda: os.kill(os.getpid(), signal.SIGTERM))
            _run(server_on(socket.socket(fileno=options["inherited_socket"]), is_shared=True), [], options["core"])
            return
        if processes > 1 and os.name != "posix":
            raise CommandError("Windows cannot share a port between processes. Leave out --processes.")
        has_admin = _prepare_database(options["demo"])
        listener = _listen(host, port)
        server = server_on(listener, is_shared=processes > 1)

        self.stdout.write(f"MVSim is running at http://{names[0]}:{server.effective_port}/ (Ctrl-C stops it)")
        self.stdout.write(f"Its data is in {settings.MVSIM_DATA_DIR}")
        if settings.MVSIM_DEMO:
            self.stdout.write("Open that address and sign in as the demo student.")
        elif options["demo"]:
            self.stdout.write("The demo's one-click sign-in is off, because other machines can reach this address.")
        if not settings.MVSIM_DEMO and not has_admin:
            self.stdout.write("There is no admin yet. Add one with: mvsim createsuperuser")
        self.stdout.flush()
        own_core, *other_cores = cores_for(processes)
        children = [_fellow_server(listener, host, options["demo"], core) for core in other_cores]
        if not options["no_worker"]:
            children.append(
                Child("worker", ["worker", "--until-input-ends"], {"MVSIM_SCHEDULER": options["scheduler"]})
            )
        _run(server, children, own_core)


def _prepare_database(with_demo: bool) -> bool:
    """Gives whether the site has an admin."""
    try:
        with only_one_starting():
            call_command("migrate", verbosity=0, interactive=False)
            if with_demo:
                course = demo.install()
                bot_class.install(course)
                room.install(course)
            return User.objects.filter(is_superuser=True).exclude(pk__in=demo.accounts()).exists()
    except DatabaseError as error:
        reason = str(error).partition("\n")[0]
        raise CommandError(f"The database cannot be used: {reason}") from None


def _fellow_server(listener: socket.socket, host: str, with_demo: bool, core: int | None) -> Child:
    arguments = ["serve", f"--host={host}", f"--inherited-socket={listener.fileno()}", *["--demo"] * with_demo]
    arguments += [] if core is None else [f"--core={core}"]
    return Child("server process", arguments, descriptors=[listener.fileno()])


def _run(server: Any, children: list[Child], core: int | None) -> None:
    # Waitress lets running requests finish when it sees SystemExit.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    gc.freeze()  # What is loaded stays, so the collector need not go through it again and again.
    with sweeping(), keeping_in_step():
        answering = threading.enumerate()  # Not the keepers, whose children would inherit the core.
        with keeping(children):
            keep_on_core(answering, core)
            server.run()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = error.strerror.partition(" (while")[0] if error.strerror else error
        raise CommandError(f"Cannot listen on {host}, port {port}: {reason}. Try another --host or --port.") from None


def _names_of(host: str) -> list[str]:
    """What a browser may call a server that listens on this address."""
    if host not in EVERY_INTERFACE:
        return [f"[{host}]" if ":" in host else host]
    names = [socket.gethostname()]
    with suppress(OSError):
        names += socket.gethostbyname_ex(names[0])[2]
    return names
