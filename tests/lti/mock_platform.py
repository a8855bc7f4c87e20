"""An LMS on loopback, which behaves as Canvas's or Moodle's source and documentation say that they do.

It needs no Django, so a benchmark can use it too. It checks what a real one would: the redirect address, the client's
signed assertion, its token and the token's scope.
"""

import html
import itertools
import json
import secrets
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
MEMBERS_CLAIM = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
GRADES_CLAIM = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
DEEP_LINKING_CLAIM = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
TOOL_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-tool-configuration"
MEMBERS_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
GRADE_SCOPES = [f"https://purl.imsglobal.org/spec/lti-ags/scope/{name}" for name in ("lineitem", "score")]
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
STUDENT = [f"{MEMBERSHIP}#Learner"]
TEACHER = [f"{MEMBERSHIP}#Instructor"]
ASSISTANT = [*TEACHER, f"{MEMBERSHIP}/Instructor#TeachingAssistant"]
OBSERVER = [f"{MEMBERSHIP}#Mentor"]
STUDENT_VIEW = [*STUDENT, "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"]
# Canvas sends every role that a person has anywhere in the institution.
TEACHES_ELSEWHERE = [
    "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor",
    "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Administrator",
    "http://purl.imsglobal.org/vocab/lis/v2/system/person#SysAdmin",
]
CANVAS_PAGE = 50
COLUMNS_IN_A_PAGE = 10
CONTENT_ITEMS = "https://purl.imsglobal.org/spec/lti-dl/claim/content_items"
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"


@cache
def rsa_key(name="shared"):
    return rsa.generate_private_key(65537, 2048)


@dataclass
class Member:
    subject: str
    roles: list
    name: str = ""
    email: str = ""
    sections: tuple = ()
    status: str = "Active"
    sees_links: bool = True

    def details(self):
        first, _space, last = self.name.partition(" ")
        told = {"name": self.name, "given_name": first, "family_name": last, "email": self.email}
        return {name: value for name, value in told.items() if value}


@dataclass
class Column:
    context: str
    item: dict
    is_published: bool = True
    most_attempts: int | None = None
    grades: dict = field(default_factory=dict)
    """By subject, in the column's own points."""
    times: dict = field(default_factory=dict)
    attempts: Counter = field(default_factory=Counter)


@dataclass
class Answer:
    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    """Seconds before anything is sent."""
    drip: float = 0
    """Seconds between bytes."""


@dataclass
class Asked:
    method: str
    path: str
    query: dict
    headers: object
    body: bytes

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode()))


class MockPlatform:
    """`routes` maps a path's first part to what answers it. `upcoming[part]` lists Answers that come first."""

    def __init__(self, kind="canvas", client_id="10000000000042", host="127.0.0.1", port=0):
        self.kind, self.client_id, self.deployment_id = kind, client_id, "7:deployment"
        self.key, self.kid = rsa_key(), "first"
        self.courses = {"econ": {}}
        self.tool_url = "http://testserver"
        self.tool_keys = lambda: jwt.PyJWKClient(f"{self.tool_url}/lti/keys/").fetch_data()
        self.asked, self.upcoming, self.tokens, self.hints, self.registrations, self.replies = [], {}, {}, {}, [], []
        self.columns, self.column_ids = {}, itertools.count(1)
        self.routes = {
            "keys": self._keys,
            "auth": self._auth,
            "token": self._token,
            "members": self._members,
            "line_items": self._line_items,
            "scores": self._score,
            "configuration": self._configuration,
            "register": self._register,
            "course": self._course_page,
            "start": self._start,
            "return": self._return,
        }
        self.closing = threading.Event()
        self.server = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self.server.platform = self
        self.url = self.issuer = f"http://{host}:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()

    # What a test does

    def options(self, name="Canvas"):
        """For `mvsim add_lms`."""
        urls = [f"--{part}-url={self.url}/{part}" for part in ("auth", "token", "keys")]
        ids = [f"--client-id={self.client_id}", f"--deployment-id={self.deployment_id}"]
        return [f"--name={name}", f"--issuer={self.issuer}", *ids, *urls]

    def enrol(self, subject, roles=STUDENT, context="econ", **details):
        member = self.courses.setdefault(context, {})[subject] = Member(subject, roles, **details)
        return member

    def add_column(self, item, context="econ", custom=None):
        """With `custom`, it belongs to the link that has those parameters. Moodle's addresses have a query."""
        number = str(next(self.column_ids))
        item = item | {"id": f"{self.url}/scores/{number}" + ("/lineitem?type_id=3" if self.kind == "moodle" else "")}
        link = {"resourceLinkId": _link_id(context, custom)} if custom else {}
        column = self.columns[number] = Column(context, item | link)
        return column

    def copy_course(self, context, to):
        """Its links and columns, without its people."""
        for column in [column for column in self.columns.values() if column.context == context]:
            link_id = column.item["resourceLinkId"].replace(context, to)
            self.add_column(column.item | {"resourceLinkId": link_id}, to)

    def rotate_key(self, kid="second"):
        self.key, self.kid = rsa_key("another"), kid

    def count(self, part):
        return sum(asked.path.split("/")[1] == part for asked in self.asked)

    def login_form(self, subject, context="econ", custom=None, deep_linking=False, claims=None):
        """What a click on a link posts to the tool. Of `claims`, those that are None are left out of the token."""
        hint = secrets.token_hex(8)
        self.hints[hint] = (self.courses[context][subject], context, custom or {}, deep_linking, claims or {})
        return {
            "iss": self.issuer,
            "client_id": self.client_id,
            "lti_deployment_id": self.deployment_id,
            "login_hint": subject,
            "lti_message_hint": hint,
            "target_link_uri": f"{self.tool_url}/lti/launch/",
        }

    def course_page(self, *args, **options):
        """The address of a page that launches in a frame."""
        return f"{self.url}/course?{urlencode(self.login_form(*args, **options))}"

    def authorize(self, asked):
        """The form that answers the tool's authentication request."""
        wanted = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none"}
        wanted |= {"client_id": self.client_id, "redirect_uri": f"{self.tool_url}/lti/launch/"}
        hint = asked["lti_message_hint"]
        if not (wanted.items() <= asked.items() and hint in self.hints):
            return {"state": asked["state"], "error": "invalid_request"}
        member, *about, changes = self.hints.pop(hint) if self.kind == "moodle" else self.hints[hint]
        claims = self._claims(member, *about) | {"nonce": asked["nonce"]} | changes
        token = self.sign({name: value for name, value in claims.items() if value is not None})
        return {"state": asked["state"], "id_token": token}

    def sign(self, claims):
        return jwt.api_jws.encode(json.dumps(claims).encode(), self.key, "RS256", {"kid": self.kid})

    def from_tool(self, token, audience):
        """The claims of a token that the tool signed. Moodle finds the key by `kid` alone."""
        key = jwt.PyJWKSet.from_dict(self.tool_keys())[jwt.get_unverified_header(token)["kid"]]
        return jwt.decode(token, key, ["RS256"], audience=audience, issuer=self.client_id, options={"require": ["exp"]})

    def allows(self, asked, scope):
        return scope in self.tokens.get(asked.headers.get("Authorization", "").removeprefix("Bearer "), ())

    # What the tool and the browser ask

    def answer(self, asked):
        self.asked.append(asked)
        part = asked.path.split("/")[1]
        if self.upcoming.get(part) and (planned := self.upcoming[part].pop(0)):
            return planned
        return self.routes[part](asked) if part in self.routes else Answer("Not found", 404)

    def _claims(self, member, context, custom, deep_linking):
        now = int(time.time())
        claims = {
            "iss": self.issuer,
            "aud": self.client_id,
            "sub": member.subject,
            "iat": now,
            "exp": now + (60 if self.kind == "moodle" else 3600),
            **member.details(),
            CLAIM + "version": "1.3.0",
            CLAIM + "deployment_id": self.deployment_id,
            CLAIM + "target_link_uri": f"{self.tool_url}/lti/launch/",
            CLAIM + "roles": member.roles,
            CLAIM + "context": {"id": context, "title": f"{context.title()} 101"},
            CLAIM + "custom": self._custom(member) | custom,
            MEMBERS_CLAIM: {"context_memberships_url": f"{self.url}/members/{context}", "service_versions": ["2.0"]},
            GRADES_CLAIM: {"lineitems": f"{self.url}/line_items/{context}", "scope": GRADE_SCOPES},
        }
        if not deep_linking:
            link = {"id": _link_id(context, custom)}
            for column in self.columns.values():
                if column.item.get("resourceLinkId") == link["id"]:
                    claims[GRADES_CLAIM]["lineitem"] = column.item["id"]
            return claims | {CLAIM + "message_type": "LtiResourceLinkRequest", CLAIM + "resource_link": link}
        settings = {
            "deep_link_return_url": f"{self.url}/return/{context}",
            "accept_types": ["ltiResourceLink"],
            "accept_presentation_document_targets": ["iframe", "window"],
        }
        return claims | {CLAIM + "message_type": "LtiDeepLinkingRequest", DEEP_LINKING_CLAIM: settings}

    def _custom(self, member):
        return {"sections": json.dumps(member.sections)} if self.kind == "canvas" else {}

    def _keys(self, asked):
        return Answer({"keys": [RSAAlgorithm.to_jwk(self.key.public_key(), as_dict=True) | {"kid": self.kid}]})

    def _course_page(self, asked):
        frame = f'<iframe title="Tool" width="100%" height="500" src="/start?{html.escape(urlencode(asked.query))}">'
        return Answer(f"<h1>A course</h1>{frame}</iframe>")

    def _start(self, asked):
        return _posting(f"{self.tool_url}/lti/login/", asked.query)

    def _auth(self, asked):
        return _posting(f"{self.tool_url}/lti/launch/", self.authorize(asked.query))

    def _return(self, asked):
        self.replies.append(reply := self.from_tool(asked.form["JWT"], self.issuer))
        for item in reply[CONTENT_ITEMS]:
            if "lineItem" in item:
                self.add_column(item["lineItem"], asked.path.split("/")[2], item["custom"])
        return Answer("<p>Link added</p>")

    def _token(self, asked):
        try:
            self.from_tool(asked.form["client_assertion"], f"{self.url}/token")
        except (jwt.PyJWTError, KeyError):
            return Answer({"error": "invalid_client"}, 400)
        token = secrets.token_hex(8)
        self.tokens[token] = asked.form["scope"].split()
        return Answer({"access_token": token, "token_type": "Bearer", "expires_in": 3600})

    def _members(self, asked):
        if not self.allows(asked, MEMBERS_SCOPE):
            return Answer("Invalid access token", 401)
        context, is_for_link = asked.path.split("/")[2], "rlid" in asked.query
        members = [one for one in self.courses[context].values() if one.sees_links or not is_for_link]
        listed = [self._listed(one, is_for_link) for one in members if one.roles != STUDENT_VIEW]
        headers = {}
        if self.kind == "canvas":
            page = int(asked.query.get("page", 1))
            if len(listed) > page * CANVAS_PAGE:
                following = f"{self.url}{asked.path}?{urlencode(asked.query | {'page': page + 1})}"
                headers["Link"] = f'<{self.url}{asked.path}>; rel="first",<{following}>; rel="next"'
            listed = listed[(page - 1) * CANVAS_PAGE : page * CANVAS_PAGE]
        return Answer({"id": self.url + asked.path, "context": {"id": context}, "members": listed}, headers=headers)

    def _listed(self, member, is_for_link):
        roles = [role.rpartition("#")[2] for role in member.roles] if self.kind == "moodle" else member.roles
        message = {"message": [{CLAIM + "custom": self._custom(member)}]} if is_for_link else {}
        return {"user_id": member.subject, "status": member.status, "roles": roles, **member.details(), **message}

    def _line_items(self, asked):
        if not self.allows(asked, GRADE_SCOPES[0]):
            return Answer("Invalid access token", 401)
        context, page = asked.path.split("/")[2], int(asked.query.get("page", 1))
        if asked.method == "POST":
            return Answer(self.add_column(json.loads(asked.body), context).item, 201)
        items = [column.item for column in self.columns.values() if column.context == context]
        following = {"Link": f'<{self.url}{asked.path}?page={page + 1}>; rel="next"'}
        headers = following if len(items) > page * COLUMNS_IN_A_PAGE else {}
        return Answer(items[(page - 1) * COLUMNS_IN_A_PAGE : page * COLUMNS_IN_A_PAGE], headers=headers)

    def _score(self, asked):
        if not self.allows(asked, GRADE_SCOPES[1]):
            return Answer("Invalid access token", 401)
        column = self.columns.get(asked.path.split("/")[2])
        if not (column and asked.path.endswith("/scores") and (self.kind == "canvas" or "type_id" in asked.query)):
            return Answer("Not found", 404)
        if asked.headers["Content-Type"] != "application/vnd.ims.lis.v1.score+json":
            return Answer("Unsupported media type", 415)
        score = json.loads(asked.body)
        subject, when = score["userId"], datetime.fromisoformat(score["timestamp"]).timestamp()
        member = self.courses[column.context].get(subject)
        refusal = _moodles_refusal if self.kind == "moodle" else _canvases_refusal
        if answer := refusal(column, score, member is not None and member.roles == STUDENT, when):
            return answer
        is_graded = "scoreGiven" in score and (self.kind == "canvas" or score["gradingProgress"] == "FullyGraded")
        scale = column.item["scoreMaximum"] / score["scoreMaximum"] if is_graded else 0
        column.grades[subject], column.times[subject] = score["scoreGiven"] * scale if is_graded else None, when
        column.attempts[subject] += _is_new_attempt(column, score)
        return Answer({"resultUrl": column.item["id"]} if self.kind == "canvas" else "")

    def configuration(self):
        return {
            "issuer": self.issuer,
            "authorization_endpoint": f"{self.url}/auth",
            "token_endpoint": f"{self.url}/token",
            "jwks_uri": f"{self.url}/keys",
            "registration_endpoint": f"{self.url}/register",
            "https://purl.imsglobal.org/spec/lti-platform-configuration": {"product_family_code": self.kind},
            **({"authorization_server": "canvas.example.edu"} if self.kind == "canvas" else {}),
        }

    def _configuration(self, asked):
        if self.kind == "canvas" and asked.headers.get("Authorization") != "Bearer welcome":
            return Answer("No registration token", 401)
        return Answer(self.configuration())

    def _register(self, asked):
        if asked.headers.get("Authorization") != "Bearer welcome":
            return Answer("No registration token", 401)
        self.registrations.append(tool := json.loads(asked.body))
        # Canvas makes the deployment later, when its admin installs the tool.
        deployment = {"deployment_id": self.deployment_id} if self.kind == "moodle" else {}
        return Answer(tool | {"client_id": self.client_id, TOOL_CONFIGURATION: tool[TOOL_CONFIGURATION] | deployment})


def _link_id(context, custom):
    return "-".join(["link", context, *(f"{name}{value}" for name, value in custom.items())])


def _is_new_attempt(column, score):
    return score.get(CANVAS_SUBMISSION, {}).get("new_submission", True) or not column.attempts[score["userId"]]


def _canvases_refusal(column, score, is_student, when):
    subject = score["userId"]
    is_used_up = column.attempts[subject] == column.most_attempts and _is_new_attempt(column, score)
    for applies, status, message in [
        (not is_student, 422, "User not found in course or is not a student"),
        (not column.is_published, 422, "This assignment is still unpublished"),
        (score.get("scoreGiven", 0) < 0, 422, "ScoreGiven must be greater than or equal to 0"),
        (is_used_up, 422, "The maximum number of allowed attempts has been reached for this submission"),
        (when < column.times.get(subject, 0), 400, "Provided timestamp before last updated timestamp"),
    ]:
        if applies:
            return Answer({"errors": {"type": "error", "message": message}}, status)
    return None


def _moodles_refusal(column, score, is_student, when):
    if not is_student:
        return Answer({"status": 400, "reason": "Bad Request"}, 400)
    if int(when) <= int(column.times.get(score["userId"], 0)):
        return Answer({"status": 409, "reason": "Refusing score with an earlier timestamp"}, 409)
    return None


def _posting(address, fields):
    inputs = "".join(f'<input type="hidden" name="{name}" value="{html.escape(fields[name])}">' for name in fields)
    return Answer(f'<form method="post" action="{address}">{inputs}</form><script>document.forms[0].submit()</script>')


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        platform, parts = self.server.platform, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = platform.answer(Asked(self.command, parts.path, dict(parse_qsl(parts.query)), self.headers, body))
        is_json = not isinstance(answer.body, str | bytes)
        content = json.dumps(answer.body) if is_json else answer.body
        content = content.encode() if isinstance(content, str) else content
        headers = {"Content-Type": "application/json" if is_json else "text/html", "Content-Length": len(content)}
        platform.closing.wait(answer.delay)
        try:
            self.send_response(answer.status)
            for name, value in (headers | answer.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            for piece in [bytes([byte]) for byte in content] if answer.drip else [content]:
                self.wfile.write(piece)
                platform.closing.wait(answer.drip)
        except ConnectionError:
            pass  # The tool stopped waiting.

    do_POST = do_PUT = do_GET  # noqa: N815

    def log_message(self, *args):
        pass
