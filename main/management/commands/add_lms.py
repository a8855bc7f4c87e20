from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import transaction

from main.lti.addresses import origins_of
from main.lti.own_keys import current_key
from main.lti.platforms import PlatformForm, try_again
from main.lti.tool import Tool
from main.models import LmsPlatform

ADDRESSES = {
    "issuer": "the platform's issuer, or platform ID",
    "auth_url": "its OpenID Connect authentication endpoint",
    "token_url": "its OAuth 2 access token endpoint",
    "keys_url": "its public key set (JWKS)",
}


class Command(BaseCommand):
    help = "Register an LMS for LTI 1.3, or add deployments and addresses to one. Plain HTTP is for loopback only."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--name", required=True, help="what students call it, such as Canvas")
        parser.add_argument("--client-id", metavar="ID", required=True, help="the ID that it gave MVSim")
        parser.add_argument("--deployment-id", metavar="ID", required=True, action="append", help="may be repeated")
        for name, explanation in ADDRESSES.items():
            parser.add_argument(f"--{name.replace('_', '-')}", metavar="URL", required=True, help=explanation)
        explanation = "another host of its services, such as your own Canvas's address; may be repeated"
        parser.add_argument("--service-url", metavar="URL", action="append", default=[], help=explanation)
        parser.add_argument("--token-audience", metavar="URL", default="", help="Brightspace's OAuth2 audience")

    def handle(self, *args: Any, **options: Any) -> None:
        if not all(map(str.strip, options["deployment_id"])):
            raise CommandError("--deployment-id is empty.")
        with transaction.atomic():
            fields, known = _fields(options)
            form = PlatformForm(fields, instance=known)
            if not form.is_valid():
                raise CommandError(f"Nothing was saved. {_faults(form)}")
            platform = form.save()
            try_again(platform)
        current_key()
        tool = Tool(settings.MVSIM_SITE_URL or "")
        self.stdout.write(f"{'Updated' if known else 'Registered'} {platform.name}. It needs these addresses of MVSim:")
        self.stdout.write(f"  Login:  {tool.login_url}\n  Launch: {tool.launch_url}\n  Keys:   {tool.keys_url}")
        self.stdout.write(f"MVSim will call only {', '.join(sorted(map(str, origins_of(platform.addresses))))}.")
        if not platform.service_urls:
            self.stdout.write(
                "If members and grades are elsewhere, as Canvas's are, run this again with --service-url."
            )


def _fields(options: dict[str, Any]) -> tuple[dict[str, Any], LmsPlatform | None]:
    given = {name: options[name].strip() for name in ("name", "client_id", "token_audience", *ADDRESSES)}
    deployments, services = options["deployment_id"], options["service_url"]
    known = None
    if (given["issuer"] + given["client_id"]).isprintable():
        known = LmsPlatform.objects.filter(issuer=given["issuer"], client_id=given["client_id"]).first()
    if known:
        if any(getattr(known, name) != given[name] for name in ADDRESSES):
            raise CommandError(f"{known.name} has this issuer and client ID, with other URLs. Change it in the admin.")
        deployments, services = known.deployments + deployments, known.service_urls.split() + services
        given["token_audience"] = given["token_audience"] or known.token_audience
    lists = {"deployment_ids": "\n".join(deployments), "service_urls": "\n".join(services)}
    return given | lists | {"is_active": known.is_active if known else True}, known


def _faults(form: PlatformForm) -> str:
    options = {name: "--" + name.removesuffix("s").replace("_", "-") for name in form.fields}
    return " ".join(f"{options.get(name, '')}: {error}" for name, errors in form.errors.items() for error in errors)
