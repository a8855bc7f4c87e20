"""The production settings, and a real server behind a real TLS proxy."""

import http.client
import re
import shutil
import ssl
import subprocess
import threading
from contextlib import closing, contextmanager
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpResponse
from django.test import Client
from django.urls import reverse

from main import demo
from main.web.proxy import public_request
from mvsim.production_settings import site_url, trusted_proxies
from tests.helpers import PASSWORD, form_of, run, serving, skip_without

SITE = "https://mvsim.example.edu"


@pytest.fixture
def production(settings):
    settings.MVSIM_SITE_URL = SITE
    settings.ALLOWED_HOSTS = ["testserver", "mvsim.example.edu"]


def test_the_deployment_check_is_clean(tmp_path):
    done = run(tmp_path / "data", "check", "--deploy", "--fail-level", "WARNING", MVSIM_SITE_URL=SITE)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("value", ["mvsim.example.edu", "http://mvsim.example.edu", SITE + "/mvsim", "https://a@b"])
def test_a_bad_address_is_named(value):
    with pytest.raises(ImproperlyConfigured, match="MVSIM_SITE_URL"):
        site_url(value)
    with pytest.raises(ImproperlyConfigured, match="MVSIM_TRUSTED_PROXY"):
        trusted_proxies(value)


@pytest.mark.parametrize(
    ("peer", "forwarded", "client", "scheme"),
    [
        ("127.0.0.1", "192.0.2.7", "192.0.2.7", "https"),
        ("127.0.0.1", "198.51.100.1, 192.0.2.7", "192.0.2.7", "https"),
        ("::ffff:127.0.0.1", "192.0.2.7:5123, 127.0.0.2", "192.0.2.7", "https"),
        ("::1", "[2001:db8::1]:5123", "2001:db8::1", "https"),
        ("127.0.0.1", "192.0.2.7, unknown", "127.0.0.1", "https"),
        ("203.0.113.9", "127.0.0.1", "203.0.113.9", "http"),
    ],
)
def test_only_a_trusted_proxy_is_believed(production, rf, peer, forwarded, client, scheme):
    request = rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded, HTTP_X_FORWARDED_PROTO="https")
    public_request(lambda request: HttpResponse())(request)
    assert (request.META["REMOTE_ADDR"], request.scheme) == (client, scheme)


def test_links_and_mail_have_the_public_address(production, as_teacher, teacher, course, mailoutbox):
    section, headers = course.sections.get(), {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "elsewhere.example"}
    page = as_teacher.get(reverse("section_code", args=[course.pk, section.pk]), headers=headers)
    assert f"{SITE}/join/{section.join_code}/" in page.text
    Client().post(reverse("password_reset"), {"email": teacher.email}, headers=headers)
    assert f"{SITE}/accounts/reset/" in mailoutbox[0].body
    assert Client().get(reverse("login"), headers={"Host": "elsewhere.example"}).status_code == 400


def test_the_demo_is_off_in_production(db, settings, client):
    demo.install()
    settings.MVSIM_DEMO, url = True, reverse("demo_sign_in", args=["admin"])
    assert Client().post(url, headers={"Host": "localhost"}).status_code == 302
    settings.MVSIM_SITE_URL = "https://localhost"
    assert client.post(url, headers={"Host": "localhost"}).status_code == 404


class Proxy(BaseHTTPRequestHandler):
    """Like nginx, it calls the server by the server's own address unless told otherwise."""

    def do_GET(self):
        headers = {name: value for name, value in self.headers.items() if name != "Host"}
        headers |= {"X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.7"}
        with closing(http.client.HTTPConnection(self.server.upstream, timeout=60)) as upstream:
            upstream.request(self.command, self.path, self.rfile.read(int(headers.get("Content-Length", 0))), headers)
            answer = upstream.getresponse()
            self.send_response_only(answer.status)
            for name, value in answer.getheaders():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.read())

    do_POST = do_GET  # noqa: N815


@contextmanager
def tls_proxy(folder):
    if not shutil.which("openssl"):
        skip_without("openssl")
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    options = (
        "-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    )
    command = ["openssl", "req", *options.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        proxy.socket = context.wrap_socket(proxy.socket, server_side=True)
        proxy.trust = ssl.create_default_context(cafile=certificate)
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()


def fetch(connection, path, form=None, headers=None):
    headers = {"Content-Type": "application/x-www-form-urlencoded"} | (headers or {})
    with closing(connection):
        body = None if form is None else urlencode(form, doseq=True)
        connection.request("GET" if form is None else "POST", path, body, headers)
        answer = connection.getresponse()
        return SimpleNamespace(status=answer.status, headers=answer.headers, content=answer.read())


SET_UP = f"""
from django.contrib.auth.models import User
from django.core.management import call_command
from main import demo
call_command("migrate", verbosity=0)
User.objects.create_user("ada", password="{PASSWORD}").groups.add(demo.install().group)
"""


def test_a_student_signs_in_and_plays_behind_a_tls_proxy(tmp_path):
    data, cookies = tmp_path / "data", SimpleCookie()
    assert run(data, "shell", "--no-imports", "-c", SET_UP).returncode == 0
    with tls_proxy(tmp_path) as proxy:
        site = f"https://127.0.0.1:{proxy.server_port}"

        def visit(path, form=None, origin=site):
            headers = {"Origin": origin, "Cookie": "; ".join(f"{name}={one.value}" for name, one in cookies.items())}
            form = form if form is None else form | {"csrfmiddlewaretoken": cookies["csrftoken"].value}
            connection = http.client.HTTPSConnection(*proxy.server_address, context=proxy.trust, timeout=60)
            answer = fetch(connection, path, form, headers)
            for cookie in answer.headers.get_all("Set-Cookie", []):
                cookies.load(cookie)
            answer.path = path
            return visit(answer.headers["Location"]) if answer.status == 302 else answer

        with serving(data, "--no-worker", MVSIM_SITE_URL=site) as address:
            proxy.upstream = address.removeprefix("http://")
            plain = fetch(http.client.HTTPConnection(proxy.upstream), "/join/")
            assert (plain.status, plain.headers["Location"]) == (301, f"{site}/join/")
            assert fetch(http.client.HTTPConnection(proxy.upstream), "/healthz").status == 200

            assert "max-age=31536000" in visit("/").headers["Strict-Transport-Security"]
            assert visit("/accounts/demo/admin/", {}).status == 404
            account = {"username": "ada", "password": PASSWORD}
            assert visit("/accounts/login/", account, origin="https://elsewhere.example").status == 403
            home = visit("/accounts/login/", account)
            assert (cookies["sessionid"]["secure"], cookies["csrftoken"]["secure"]) == (True, True)
            game = visit(re.search(r"/courses/\d+/start/\d+/", home.content.decode())[0], {})
            next_season = visit(game.path + "turn/", form_of(game))
            assert (next_season.status, next_season.path, form_of(next_season)["turn"]) == (200, game.path, ["1"])
