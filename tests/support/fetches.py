"""Pages that a direct fetch cannot read, and helpers for the tests of what happens then."""

from concurrent.futures import ThreadPoolExecutor

from reliableweb import WebError

URL = "https://example.org/page"
RENDERED = "The page as a reader saw it, with [a link](https://example.org/a_(b)) and `x[1](2)`. ![logo](l.png)"
CHALLENGE = "<title>Just a moment...</title><p>Enable JavaScript and cookies to continue</p><script src=/c.js></script>"
SHELL = '<title>App</title><body><div id="root"></div><script src="/app.js"></script></body>'
READERS = {"jina", "exa", "firecrawl"}


def asked(web):
    return {call.provider for call in web.calls}


def side_by_side(calls):
    """The result or the WebError of each call, each on a thread of its own."""

    def run(call):
        try:
            return call()
        except WebError as error:
            return error

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))
