"""A search page: `flask run`, or `gunicorn -w 4 "app:create_app()"`."""

from flask import Flask, render_template, request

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
    try:
        found = web.client.search(query) if query else None
    except reliableweb.InvalidArgument as error:
        return render_template("search.html", query=query, problem=f"The {error}."), 400
    except reliableweb.WebError:
        return render_template("search.html", query=query, problem="No search engine answered. Try again soon."), 503
    return render_template("search.html", query=query, found=found)
