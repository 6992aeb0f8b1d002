"""A search engine and a page loader for Open WebUI."""

import os
import secrets

from flask import Flask, abort, request

import reliableweb

app = Flask(__name__)
expected_header = f"Bearer {os.environ['SERVICE_TOKEN']}".encode()


@app.before_request
def check_token():
    if not secrets.compare_digest(request.headers.get("Authorization", "").encode(), expected_header):
        abort(401)


@app.post("/search")
def search():
    found = reliableweb.search(request.json.get("query"), max_results=request.json.get("count"), budget=10)
    return [{"link": result.url, "title": result.title, "snippet": result.snippet} for result in found]


@app.post("/load")
def load():
    documents = []
    for url, page in reliableweb.fetch_many(request.json.get("urls"), budget=15):
        # An error page or a bot check would reach the model as if it were the article.
        if isinstance(page, reliableweb.Page) and page.ok:
            documents.append({"page_content": page.markdown, "metadata": {"source": url, "title": page.title or url}})
    return documents


@app.errorhandler(reliableweb.WebError)
def failure(error):
    return {"error": str(error)}, 503 if error.retryable else 400
