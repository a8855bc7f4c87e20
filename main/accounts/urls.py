from django.contrib.auth import views as auth
from django.urls import include, path

from main.accounts import course_views, details, views

account_patterns = [
    path("details/", details.account, name="account"),
    path("login/", views.SignIn.as_view(), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("demo/<slug:role>/", views.demo_sign_in, name="demo_sign_in"),
    path("password/", views.ChangePassword.as_view(), name="password_change"),
    path("reset/", views.ResetPassword.as_view(), name="password_reset"),
    path("reset/sent/", views.ResetSent.as_view(), name="password_reset_done"),
    path("reset/<uidb64>/<token>/", views.ChoosePassword.as_view(), name="password_reset_confirm"),
]

urlpatterns = [
    path("accounts/", include(account_patterns)),
    path("courses/<int:course_id>/people/join/", course_views.join_accounts, name="join_accounts"),
    path("courses/<int:course_id>/people/<int:user_id>/let-in/", course_views.let_in, name="let_in"),
]
