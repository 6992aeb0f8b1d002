"""A search page: `flask run`, or `gunicorn -w 4 "app:create_app()"`."""

from itertools import chain

from flask import Flask, render_template, request, stream_template

import reliableweb
from reliableweb.contrib.flask import ReliableWeb

web = ReliableWeb()


def create_app():
    app = Flask(__name__)
    app.config["RELIABLEWEB"] = {"search_budget": 8}
    web.init_app(app)
    app.add_url_rule("/", view_func=search_page)
    return app


def search_page():
    query = request.args.get("q", "").strip()
    if not query:
        return render_template("search.html")
    try:
        stream = web.client.search_stream(query)
        first = next(stream)  # before the response begins, so that a failure can still set its status
    except reliableweb.InvalidArgument as error:
        return render_template("search.html", query=query, problem=f"The {error}."), 400
    except reliableweb.WebError:
        return render_template("search.html", query=query, problem="No search engine answered. Try again soon."), 503
    page = stream_template("search.html", query=query, updates=chain([first], stream))
    return page, {"X-Accel-Buffering": "no"}  # or nginx would hold the page back until it is whole
