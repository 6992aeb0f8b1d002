"""How many random tokens would reach a hosted reader, and how many real pages' URLs are withheld from them.

    python tests/benchmarks/secret_urls.py CORPUS

The real URLs are those of the half of the corpus's sites that the rule was neither fitted nor tuned on.
"""

import random
import string
import sys
import zlib
from pathlib import Path
from urllib.parse import quote, urlsplit

from labelled_pages import labelled_pages

from reliableweb._fetch.credentials import looks_like_credential

BASE62 = string.ascii_letters + string.digits
ALPHABETS = {
    "digits": string.digits,
    "hex": "0123456789abcdef",
    "HEX": "0123456789ABCDEF",
    "lower case": string.ascii_lowercase,
    "upper case": string.ascii_uppercase,
    "letters": string.ascii_letters,
    "base32": string.ascii_uppercase + "234567",
    "Crockford": "0123456789abcdefghjkmnpqrstvwxyz",
    "base36": string.ascii_lowercase + string.digits,
    "base58": "".join(char for char in BASE62 if char not in "0OIl"),
    "base62": BASE62,
    "base64": BASE62 + "+/",
    "base64url": BASE62 + "-_",
}
PLACES = ["/{}", "/d/{}/view", "/files/{}.pdf", "/watch?v={}", "/album/{}?lang=en", "/notes/holiday-plans-{}"]
LENGTHS = (10, 11, 12, 16, 22, 32)


def is_held_out(url):
    return zlib.crc32((urlsplit(url).hostname or "").removeprefix("www.").encode()) % 2 == 1


def share_let_through(alphabet, length, rng, count=3000):
    missed = 0
    for _ in range(count):
        token = quote("".join(rng.choices(alphabet, k=length)), safe="")
        missed += not looks_like_credential("https://example.org" + rng.choice(PLACES).format(token))
    return missed / count


def report_tokens(seed):
    rng = random.Random(seed)
    print("let through, by length:", *LENGTHS)
    for name, alphabet in ALPHABETS.items():
        print(f"  {name:12}", *(f"{share_let_through(alphabet, length, rng):6.2%}" for length in LENGTHS))


def report_real_urls(corpus):
    urls = [label["url"] for label, _ in labelled_pages(corpus) if label["url"] and is_held_out(label["url"])]
    withheld = sum(map(looks_like_credential, urls))
    print(f"real URLs withheld: {withheld} of {len(urls)} ({withheld / len(urls):.1%})")


if __name__ == "__main__":
    report_tokens(seed=2027)
    report_real_urls(Path(sys.argv[1]))
