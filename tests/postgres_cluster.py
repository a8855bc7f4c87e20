"""A throwaway PostgreSQL server on loopback, for the tests and the load benchmark."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

NOT_DURABLE = "-c fsync=off -c synchronous_commit=off -c full_page_writes=off"


def programs() -> Path | None:
    """The folder of the server's programs. Debian keeps them off PATH."""
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().parent
    versions = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    return max((path.parent for path in versions), key=lambda path: float(path.parent.name), default=None)


@contextmanager
def cluster(is_durable: bool = False) -> Iterator[str]:
    """Gives the URL of an empty database, whose owner may create others."""
    folder_of_programs = programs()
    if not folder_of_programs:
        raise FileNotFoundError("PostgreSQL's initdb is not installed.")
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    password, port = secrets.token_hex(16), _free_port()
    with tempfile.TemporaryDirectory(prefix="mvsim-postgres-") as folder:

        def run(program: str, *arguments: str) -> None:
            command = [str(folder_of_programs / program), "--pgdata=cluster", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        Path(folder, "password").write_text(password)
        if user:
            shutil.chown(folder, user)
            shutil.chown(Path(folder, "password"), user)
        owner = ["--username=mvsim", "--pwfile=password", "--auth=scram-sha-256"]
        run("initdb", *owner, "--encoding=UTF8", "--locale=C", "--no-sync")
        options = f"-h 127.0.0.1 -p {port} -k '' {'' if is_durable else NOT_DURABLE}"
        run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")
        try:
            yield f"postgres://mvsim:{password}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--wait", "--mode=immediate")


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])
