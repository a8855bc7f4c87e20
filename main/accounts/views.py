"""Signing in, and passwords."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.contrib import auth
from django.contrib.auth import views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, PasswordResetForm
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse_lazy
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from main import demo
from main.accounts.signing_in import account_meant, awaiting_password
from main.operations.mail import mail_is_printed, mail_server_answers
from main.presentation import FLAGSHIP, cover
from main.rosters.students import LONGEST_EMAIL
from main.web import throttles

MOST_RESET_MAILS = 3
MOST_RESET_ADDRESSES = 600
RESET_WINDOW = timedelta(hours=1)


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": _("Please enter a correct username and password. Capitals matter in the password."),
        "invalid_address": _(
            "Please enter a correct username and password. Capitals matter in the password. If two accounts have "
            "your address, use your username: “Forgot your password?” sends it to you."
        ),
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field: Any = self.fields["username"]
        field.label = _("Username or e-mail address")
        field.max_length = field.widget.attrs["maxlength"] = LONGEST_EMAIL

    def clean_username(self) -> str:
        """The account's own spelling, so that wrong passwords count against it however it was typed."""
        typed: str = self.cleaned_data["username"]
        return user.username if (user := account_meant(typed)) else typed

    def get_invalid_login_error(self) -> ValidationError:
        # Said of every address, or the page would tell who has an account.
        if "@" in self.data.get("username", ""):
            return ValidationError(self.error_messages["invalid_address"], code="invalid_login")
        return super().get_invalid_login_error()


class SignIn(views.LoginView):
    form_class = SignInForm
    template_name = "accounts/login.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            demo=demo.is_available(self.request), flagship=FLAGSHIP, cover=cover(), **kwargs
        )


@login_not_required
def demo_sign_in(request: HttpRequest, role: str) -> HttpResponse:
    if not demo.is_available(request):
        raise Http404
    if request.method != "POST":
        return HttpResponseNotAllowed(["POST"])
    user = get_object_or_404(demo.accounts(), username=demo.username(role))
    auth.login(request, user, backend="main.demo.DemoBackend")
    return redirect("admin:index" if user.is_staff else "home")


class ChangePassword(SuccessMessageMixin, views.PasswordChangeView):
    template_name = "accounts/change_password.html"
    success_url = reverse_lazy("home")
    success_message = _("Your password has been changed.")


class ResetForm(PasswordResetForm):
    def get_users(self, email: str) -> Iterator[Any]:
        """Past an account's limit no mail goes, and the page is the same, or it would tell who has an account."""
        newcomers = [user for user in awaiting_password().filter(email__iexact=email) if not user.has_usable_password()]
        for user in [*super().get_users(email), *newcomers]:
            if throttles.strikes(mails := f"reset mails to {user.pk}") < MOST_RESET_MAILS:
                throttles.strike(mails, timezone.now(), RESET_WINDOW)
                yield user


class ResetPassword(views.PasswordResetView):
    form_class = ResetForm
    template_name = "accounts/reset_password.html"
    email_template_name = "accounts/reset_email.txt"
    subject_template_name = "accounts/reset_subject.txt"

    def form_valid(self, form: PasswordResetForm) -> HttpResponse:
        asked = f"resets from {throttles.client_network(self.request)}"
        if throttles.strikes(asked) >= MOST_RESET_ADDRESSES:
            form.add_error("email", _("Too many resets have come from your network. Ask your instructor for a link."))
            return self.render_to_response(self.get_context_data(form=form), status=429)
        throttles.strike(asked, form.cleaned_data["email"].casefold(), RESET_WINDOW)
        # Asked whatever the address, or the page would tell who has an account.
        if not mail_server_answers():
            form.add_error(None, _("The site cannot send mail just now. Try later, or ask your instructor for a link."))
            return self.render_to_response(self.get_context_data(form=form), status=503)
        return super().form_valid(form)


class ResetSent(views.PasswordResetDoneView):
    template_name = "accounts/reset_sent.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(mail_is_logged=mail_is_printed(), **kwargs)


class ChoosePassword(SuccessMessageMixin, views.PasswordResetConfirmView):
    template_name = "accounts/choose_password.html"
    success_url = reverse_lazy("login")

    def get_user(self, uidb64: str) -> Any:
        """A link for a first password ends if the account has since become more than a student's."""
        user: Any = super().get_user(uidb64)
        if user is None or user.has_usable_password() or awaiting_password().filter(pk=user.pk).exists():
            return user
        return None

    def get_success_message(self, cleaned_data: dict[str, str]) -> str:
        return _("Your password has been set. Sign in with it, as %s.") % self.user
