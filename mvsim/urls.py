from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("main.urls")),
    path("admin/", admin.site.urls),
]

handler400 = "main.web.errors.bad_request"
handler500 = "main.web.errors.server_error"
