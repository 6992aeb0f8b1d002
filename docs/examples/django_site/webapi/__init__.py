"""A JSON API for searches and link previews: `python manage.py runserver`, or `gunicorn -w 4 webapi.wsgi`."""
