"""Runs the files of docs/site/deployment.md, moved to a temporary folder and to loopback."""

import os
import re
import shlex
import shutil
import socket
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from http.client import HTTPSConnection
from pathlib import Path

import environ
import pytest
from django.templatetags.static import static

from main.operations.backups import read_manifest
from tests.helpers import ROOT, environment, serving, skip_without

GUIDE = (ROOT / "docs" / "site" / "deployment.md").read_text(encoding="utf-8")
FILES = {path: text for text, path in re.findall(r"```\w*\n((?:#!.*\n)?# (/\S+)\n(?:(?!```).*\n)*)```", GUIDE)}
HOST = "mvsim.example.edu"


def moved(text, folder):
    text = text.replace("/opt/mvsim/bin", str(Path(sys.executable).parent))
    return re.sub(r"(?<![\w/])/(etc|var|usr/local)/", rf"{folder}/\1/", text)


@pytest.fixture
def machine(tmp_path):
    """The database is the tests' own kind, which `environment` gives."""
    for path, text in FILES.items():
        file = Path(moved(path, tmp_path))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(moved(re.sub(r"DATABASE_URL=.*", "", text), tmp_path))
    (tmp_path / "usr/local/bin/mvsim").chmod(0o755)
    for folder in ("var/lib/mvsim", "var/backups/mvsim"):
        (tmp_path / folder).mkdir(parents=True)
    return tmp_path


def commands_of(machine, unit):
    text = (machine / "etc/systemd/system" / unit).read_text()
    return [shlex.split(line) for line in re.findall(r"^ExecStart=(.*)", text, re.MULTILINE)]


@contextmanager
def nginx_before(site, machine):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin") or skip_without("nginx")
    (keys := machine / "etc/letsencrypt/live" / HOST).mkdir(parents=True)
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout privkey.pem"
    command = [*request.split(), "-out", "fullchain.pem", "-subj", f"/CN={HOST}"]
    subprocess.run(command, cwd=keys, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    servers = (machine / "etc/nginx/conf.d/mvsim.conf").read_text().replace("http://127.0.0.1:8000", site)
    servers = servers.replace("listen 80", f"listen unix:{machine}/80").replace(
        "listen 443", f"listen 127.0.0.1:{port}"
    )
    spools = "".join(f"{kind}_temp_path spool;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {spools} {servers} }}"
    (machine / "nginx.conf").write_text(main)
    trust = ssl.create_default_context(cafile=keys / "fullchain.pem")
    trust.check_hostname = False

    def get(path):
        connection = HTTPSConnection("127.0.0.1", port, context=trust, timeout=60)
        connection.request("GET", path, headers={"Host": HOST})
        return connection.getresponse()

    with subprocess.Popen([nginx, "-p", machine, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            for _attempt in range(200):
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield get
        finally:
            proxy.terminate()


def test_the_service_answers_through_nginx_and_the_timers_commands_back_it_up(machine):
    ((script, verb, *options),), data = commands_of(machine, "mvsim.service"), machine / "var/lib/mvsim"
    assert verb == "serve"
    with (
        serving(data, *options, "--port", "0", "--no-worker", command=[script]) as site,
        nginx_before(site, machine) as get,
    ):
        assert get("/healthz").read() == b"ok\n"
        page = get("/accounts/login/")
        assert (page.status, "Secure" in page.getheader("Set-Cookie")) == (200, True)
        sheet = get(static("site/site.css"))
        assert (sheet.status, sheet.getheader("Cache-Control")) == (200, "max-age=31536000, public")

        (old := machine / "var/backups/mvsim/mvsim-old.zip").touch()
        os.utime(old, (0, 0))
        for command in commands_of(machine, "mvsim-backup.service"):
            subprocess.run(command, env=environment(data), check=True)
    (backup,) = old.parent.iterdir()
    assert "main.0001_initial" in read_manifest(backup).migrations


def test_the_database_url_names_the_local_socket():
    database = environ.Env.db_url_config(re.search(r"DATABASE_URL=(.*)", FILES["/etc/mvsim.env"])[1])
    assert (database["HOST"], database["NAME"]) == ("/var/run/postgresql", "mvsim")


def test_the_guides_shell_is_well_formed():
    blocks = re.findall(r"```sh\n(.*?)```", GUIDE, re.DOTALL)
    assert subprocess.run(["sh", "-n"], input="\n".join(blocks), text=True).returncode == 0
