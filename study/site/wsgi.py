import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "study.site.settings")
# Commands and job workers go without a pool, which would hide why a connection failed.
os.environ.setdefault("SLANT_DATABASE_POOL", "4")
application = get_wsgi_application()
