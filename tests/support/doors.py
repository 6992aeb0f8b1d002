"""What the tests of doors that run in a process of their own share."""

import threading

from support.servers import ARTICLE

PATIENCE = 60


def serve_search(server):
    """Make the server a SearXNG instance that finds one article, and return the article's URL."""
    url = server.page("/article", ARTICLE)
    found = {
        "url": url,
        "title": "Found by us",
        "content": "Pools on the shore.",
        "publishedDate": "2025-03-01T00:00:00Z",
    }
    server.page("/search", {"results": [found, {"url": f"{url}/2", "title": "Second"}]})
    return url


class Hang:
    """A page that never comes. It counts the clients that arrive and those that hang up."""

    def __init__(self, server):
        self.arrived, self.left = threading.Semaphore(0), threading.Semaphore(0)
        self.url = server.route("/hang", self._hold)

    def _hold(self, handler):
        self.arrived.release()
        try:
            handler.rfile.read(1)
        finally:
            handler.close_connection = True
            self.left.release()
