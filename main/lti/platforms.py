"""Adding and changing a platform. Every process loads this with the admin, so it must not import the lab."""

from django import forms
from django.utils import timezone
from django.utils.translation import gettext

from main.lti.addresses import origin_of
from main.lti.claims import identifier
from main.models import LmsAssignment, LmsPlatform, LmsRegistrationLink
from main.models.lti import LONGEST_ID
from main.people.forms import NameField


def _address(text: str) -> str:
    if origin_of(text) is None:
        advice = gettext("“%s” is not an address that begins with https://. Plain HTTP is allowed on loopback only.")
        raise forms.ValidationError(advice % text[:100])
    return text


def _addresses(text: str) -> str:
    return "\n".join(map(_address, dict.fromkeys(text.split())))


def _identifier(text: str) -> str:
    if not identifier(text):
        raise forms.ValidationError(gettext("An ID is at most %d printable characters.") % LONGEST_ID)
    return text


class PlatformForm(forms.ModelForm):  # type: ignore[type-arg]
    """The admin, `mvsim add_lms` and dynamic registration all go through it."""

    class Meta:
        model = LmsPlatform
        fields = [
            *("name", "issuer", "client_id", "deployment_ids", "auth_url", "token_url", "keys_url"),
            *("token_audience", "service_urls", "is_active"),
        ]
        field_classes = {"name": NameField}
        widgets = {name: forms.Textarea({"rows": 3}) for name in ("deployment_ids", "service_urls")}

    def clean(self) -> None:
        super().clean()
        checks = dict.fromkeys(("issuer", "auth_url", "token_url", "keys_url"), _address)
        for name, check in (checks | {"client_id": _identifier, "service_urls": _addresses}).items():
            try:
                if name in self.cleaned_data:
                    self.cleaned_data[name] = check(self.cleaned_data[name])
            except forms.ValidationError as error:
                self.add_error(name, error)
        if "keys_url" in self.changed_data:
            self.instance.keys, self.instance.keys_fetched = [], None

    def clean_deployment_ids(self) -> str:
        lines = filter(None, map(str.strip, self.cleaned_data["deployment_ids"].splitlines()))
        return "\n".join(map(_identifier, dict.fromkeys(lines)))

    def faults(self) -> str:
        labels = {name: f"{field.label}: " for name, field in self.fields.items()}
        return " ".join(f"{labels.get(name, '')}{error}" for name, errors in self.errors.items() for error in errors)


class RegistrationLinkForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = LmsRegistrationLink
        fields = ["name", "service_urls"]
        field_classes = {"name": NameField}
        widgets = {"service_urls": forms.Textarea({"rows": 2})}

    def clean_service_urls(self) -> str:
        return _addresses(self.cleaned_data["service_urls"])


def try_again(platform: LmsPlatform) -> None:
    """Its registration has been changed, so what failed may work now, and need not wait for its next try."""
    now = timezone.now()
    platform.courses.exclude(sync_fault="").update(sync_due=now)
    LmsAssignment.objects.filter(lms_course__platform=platform).exclude(fault="").update(paused_until=now)
