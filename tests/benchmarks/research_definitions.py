"""How often `web_fetch(query=)` gives a function's description when it is asked for by name.

    python tests/benchmarks/research_definitions.py /usr/share/doc/python3/html

The folder is that of Debian's python3-doc. From each of some pages, functions, classes and methods are drawn at random.
One counts if the first paragraph of its description begins in the output. The same is measured for a #fragment, where
the text must begin with the function's name.
"""

import random
import re
import sys
from pathlib import Path

import lxml.html

from reliableweb import Client
from reliableweb.testing import FakeWeb
from reliableweb.tools import Toolset

MODULES = "json re os.path itertools functools collections datetime pathlib subprocess shutil random logging math time"
NAMES_PER_PAGE = 12


def letters_of(text):
    return re.sub(r"[\W_]+", "", text.lower())


def descriptions_in(html):
    """Each documented name, with the first words about it."""
    descriptions = {}
    for term in lxml.html.fromstring(html).xpath("//dl[starts-with(@class, 'py ')]/dt[@id]"):
        paragraphs = term.xpath("following-sibling::dd[1]/p")
        if paragraphs:
            descriptions[term.get("id")] = letters_of(paragraphs[0].text_content())[:60]
    return descriptions


def main(folder):
    asked, not_described, not_started = [], [], []
    with FakeWeb() as web, Client() as client:
        tools = Toolset(client)
        for module in MODULES.split():
            url = f"https://docs.example/{module}.html"
            html = (folder / "library" / f"{module}.html").read_text(encoding="utf-8")
            web.add_page(url, html)
            descriptions = descriptions_in(html)
            for name in random.Random(0).sample(sorted(descriptions), min(NAMES_PER_PAGE, len(descriptions))):
                asked.append(name)
                if descriptions[name] not in letters_of(tools.call("web_fetch", {"url": url, "query": name})):
                    not_described.append(name)
                section = tools.call("web_fetch", {"url": f"{url}#{name}"})
                first_line = section.split("\n\n")[2]
                if letters_of(name.rpartition(".")[2]) not in letters_of(first_line):
                    not_started.append(name)
    print(f"{len(asked)} names")
    print(f"no description for a query: {len(not_described)}", *not_described[:20])
    print(f"wrong start for a fragment: {len(not_started)}", *not_started[:20])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
