import os

from django.core.wsgi import get_wsgi_application

from main.serving.sqlite_file import watch_the_file

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mvsim.settings")
application = get_wsgi_application()
watch_the_file()
