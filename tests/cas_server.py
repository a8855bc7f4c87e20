"""A CAS server on loopback. Its sign-in page lets in whoever `person` names, without asking."""

import secrets
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

# Importing it sets its default settings, which would be lost if that happened inside one test's overrides.
import django_cas_ng  # noqa: F401


class CasServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/cas/"
        self.person = ("nobody", {})
        self.tickets = {}
        self.broken_answer = None
        self.is_awake = threading.Event()
        self.is_awake.set()

    def validate(self, ticket, service):
        issued_for, (name, attributes) = self.tickets.pop(ticket, (None, self.person))
        tags = "".join(
            f"<cas:{key}>{escape(value)}</cas:{key}>"
            for key, values in attributes.items()
            for value in (values if isinstance(values, list) else [values])
        )
        details = f"<cas:user>{escape(name)}</cas:user><cas:attributes>{tags}</cas:attributes>"
        verdict = f"<cas:authenticationSuccess>{details}</cas:authenticationSuccess>"
        if issued_for != service:
            verdict = '<cas:authenticationFailure code="INVALID_TICKET"/>'
        return f'<cas:serviceResponse xmlns:cas="http://www.yale.edu/tp/cas">{verdict}</cas:serviceResponse>'


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        query, body = dict(parse_qsl(address.query)), ""
        if not self.server.is_awake.is_set():
            self.server.is_awake.wait()
            return
        if address.path == "/cas/login":
            ticket = f"ST-{secrets.token_hex()}"
            self.server.tickets[ticket] = (query["service"], self.server.person)
            self.send_response(302)
            self.send_header("Location", f"{query['service']}&ticket={ticket}")
        elif address.path in ("/cas/serviceValidate", "/cas/p3/serviceValidate"):
            body = self.server.broken_answer or self.server.validate(query["ticket"], query["service"])
            self.send_response(200)
        else:
            self.send_response(404)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def cas_server():
    with CasServer() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.is_awake.set()
            server.shutdown()
