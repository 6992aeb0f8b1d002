"""A small site on a loopback server, for tests that map and crawl."""

import zlib

NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'


def article(name, *links, head="", text=None):
    """A page whose words are its own, with links given as paths or as whole tags."""
    word = "".join(chr(97 + int(digit)) for digit in str(zlib.crc32(name.encode())))
    text = text or f"The pool called {word} holds water when the tide goes out, and it refills twice a day."
    anchors = "".join(link if link.startswith("<") else f'<a href="{link}">More</a> ' for link in links)
    paragraphs = f"<p>{text}</p>" * 4
    return f"<title>{name}</title>{head}<nav>{anchors}</nav><article><h1>{name}</h1>{paragraphs}</article>"


def sitemap(*urls, tag="url"):
    root = "urlset" if tag == "url" else "sitemapindex"
    entries = "".join(f"<{tag}><loc>{url}</loc></{tag}>\n" for url in urls)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} {NAMESPACE}>\n{entries}</{root}>\n'


class CrawledSite:
    """Its pages have an ETag, and `downloads` lists the paths whose bodies were sent."""

    def __init__(self, server):
        self.server = server
        self.url = server.url
        self.downloads = []

    def add(self, path, *links, **options):
        return self.add_body(path, article(path, *links, **options))

    def add_body(self, path, body, content_type="text/html; charset=utf-8"):
        body = body.encode() if isinstance(body, str) else body
        headers = {"ETag": f'"{zlib.crc32(body)}"', "Content-Type": content_type}

        def answer(handler):
            if handler.headers.get("If-None-Match") == headers["ETag"]:
                handler.reply(b"", 304, headers)
            else:
                self.downloads.append(handler.path)
                handler.reply(body, 200, headers)

        return self.server.route(path, answer)

    def add_text(self, path, text):
        return self.add_body(path, text, "text/plain")

    def remove(self, path):
        del self.server.routes[path]

    def paths(self, urls):
        return [url.removeprefix(self.url) for url in urls]

    def asked(self):
        return [seen.target for seen in self.server.seen]
