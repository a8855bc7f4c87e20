from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("main.urls")),
    path("admin/", admin.site.urls),
]

handler400 = "main.views.errors.bad_request"
handler500 = "main.views.errors.server_error"
