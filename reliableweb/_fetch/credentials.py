"""Spot URLs that grant access by themselves, which no third party may see.

A false alarm costs one page its readers, while a miss gives a secret away, so doubt counts as a credential.
"""

from __future__ import annotations

import re
from itertools import pairwise
from urllib.parse import unquote

_MAX_NESTING = 3
_LONG = 20
_SHORT = 8
_VERY_LONG = 28
_ODD_SHARE, _ODD_SHARE_OF_LETTERS = 0.36, 0.22

_URL = re.compile(r"(?:(?:[a-z][a-z0-9+.-]{0,20}:)?//([^/?#]*))?([^?#]*)(.*)", re.IGNORECASE | re.DOTALL)
_NAME_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SECRET_NAME = re.compile(
    r"(?:\b(?:key|sig|auth|pass|pw|otp|hdnts|hdnea)|token|secret|signature|password|passwd|passcode|pwd|jwt|hmac"
    r"|credentials?|authorization|bearer|sess(?:ion)? ?id|saml ?(?:response|art)|key pair id|access ?key ?id"
    r"|(?:api|app|auth|access|private|secret|license|session|resource|share|rl|pass|master)key"
    r"|(?:auth|access|oob|reset|secret) ?code|tempauth)(?: ?(?:id|hash|value|string)| v)?$"
)
# These hold plain values as often as secret ones: `code=en`, `session=2024`.
_DOUBTFUL_NAME = re.compile(
    r"\b(?:code|sid|session|ticket|hash|sign|signed|nonce|invite|invitation|reset|share|magic|verifier|tk)$"
)
_SORTING_NAME = re.compile(r"(?:sort|order|group) key")
_ONE_TIME_NAME = re.compile(r"(?:(?:verif|confirm|activat|login|security)\w* )?code|ticket|session")
_HARMLESS_NAME = re.compile(
    r"utm .*|\w*clid|srsltid|[gw]braid|ga|gl|mkt tok|hsenc|igsh(?:id)?|ved|ei|spm|list|c hash|sha|commit|cursor"
    r"|(?:page|next page|continuation) (?:key|token)"
)
_SECRET_PLACE = re.compile(
    r"reset|passw|token|verif|confirm|activat|invit|unsubscribe|magic|secret|hook|^(?:s|sh|shared?|auth|login|key)$",
    re.IGNORECASE,
)
_REVISION_PLACE = re.compile(r"commits?|blob|tree|raw|blame|compare|archive|src|rev|revision|changeset|\+")
_REVISION = re.compile(r"(?:[0-9a-f]{7,16}|[0-9a-f]{40}|[0-9a-f]{64})(?:\..*)?")
# Outside a repository, forty hexadecimal digits are as likely a token.
_REPOSITORY = re.compile(
    r"(?:^|\.)(?:c?git(?:hub\w*|lab|ea|ee|web)?|bitbucket)\.|/(?:commits?|compare|blob|tree|gh)[/?]"
)
_COMMIT = re.compile(r"\b[0-9a-f]{40}\b")

_JWT = re.compile(r"\beyJ[\w-]{8,400}\.[\w-]{8}")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_HEX = re.compile(r"[0-9a-f]+|[0-9A-F]+")
_TOKEN = re.compile(r"[A-Za-z0-9_-]+")
_RUN = re.compile(r"[A-Za-z0-9]+")
_DOI = re.compile(r"/10\.\d{4,9}/.*")
_VOWELS = frozenset("aeiouy")
_USUAL_CONSONANT_PAIRS = re.compile(r"[lnrs].|.[hlrst]|(.)\1|ck|m[bp]|pf|[ct]z")


def looks_like_credential(url: str) -> bool:
    """Whether the URL holds a signature, token or key, or a long random path segment."""
    return _holds_secret(url, _MAX_NESTING)


def _holds_secret(url: str, nesting: int) -> bool:
    parts = _URL.match(url)
    assert parts is not None
    authority, path, rest = parts.groups("")
    if "@" in authority or _JWT.search(url):
        return True
    segments = re.split("[/;]", _DOI.sub("", unquote(path)))
    in_repository = bool(_REPOSITORY.search(f"{authority}{path}?"))
    for at, segment in enumerate(segments):
        if _is_secret_segment(segment, segments[max(0, at - 2) : at], in_repository):
            return True
    parameters = filter(None, re.split("[?#&;]", rest))
    return any(_is_secret_parameter(parameter, nesting, in_repository) for parameter in parameters)


def _is_secret_segment(segment: str, before: list[str], in_repository: bool) -> bool:
    name, _, value = segment.partition("=")
    if value and _SECRET_NAME.search(_words_of(name)):
        return True
    if any(map(_REVISION_PLACE.fullmatch, before)) and _REVISION.fullmatch(segment):
        return False
    if any(len(place) < 30 and _SECRET_PLACE.search(place) for place in before) and _is_opaque(segment):
        return True
    return _is_long_and_random(_without_commits(segment, in_repository))


def _is_secret_parameter(parameter: str, nesting: int, in_repository: bool) -> bool:
    name, equals, value = map(unquote, parameter.partition("="))
    if not equals or "/" in name:
        # A fragment may be a route, or a bare decryption key.
        return _nests_secret(unquote(parameter), nesting)
    words = _words_of(name)
    if not value or _HARMLESS_NAME.fullmatch(words):
        return False
    if _SORTING_NAME.fullmatch(words):
        return _is_opaque(value)
    if _SECRET_NAME.search(words):
        return True
    if _DOUBTFUL_NAME.search(words) and (_is_opaque(value) or _is_one_time_code(words, value)):
        return True
    return _nests_secret(_without_commits(value, in_repository), nesting)


def _without_commits(text: str, in_repository: bool) -> str:
    return _COMMIT.sub("", text) if in_repository else text


def _is_one_time_code(words: str, value: str) -> bool:
    return len(value) >= 6 and any(map(str.isdigit, value)) and bool(_ONE_TIME_NAME.fullmatch(words))


def _nests_secret(value: str, nesting: int) -> bool:
    return _holds_secret(value, nesting - 1) if nesting else _is_long_and_random(value)


def _words_of(name: str) -> str:
    """`X-Amz-Signature` and `apiKey` as lower-case words."""
    return " ".join(_NAME_WORDS.findall(name)).lower()


def _is_opaque(text: str) -> bool:
    """A lower bar, for a place where a secret is expected."""
    return any(
        len(run) >= _LONG
        if run.isdigit()
        else len(run) >= _SHORT and (_is_hex_number(run) or _is_odd(run) or _is_mixed_code(text))
        for run in _RUN.findall(text)
    )


def _is_mixed_code(text: str) -> bool:
    return len(text) >= 12 and text.isalnum() and any(map(str.isdigit, text.rstrip("0123456789")))


def _is_long_and_random(text: str) -> bool:
    return bool(_UUID.search(text)) or any(_is_random_token(token) for token in _TOKEN.findall(text))


def _is_random_token(token: str) -> bool:
    if len(token) < _LONG:
        return False
    runs = _RUN.findall(token)
    if not token.islower() and not token.isupper() and len(runs) <= 2 + len(token) // 8 and _is_odd("".join(runs)):
        return True
    # An article's id at the end of its slug may be longer than a bare token needs to be.
    least = _LONG if len(runs) <= 2 else _VERY_LONG
    return any(len(run) >= least and _is_random_run(run) for run in runs)


def _is_random_run(run: str) -> bool:
    if run.isdigit():
        return len(run) >= _VERY_LONG
    # Letters of one case make fewer odd pairs, but few words are this long.
    is_plain = len(run) >= _VERY_LONG and run.isalpha() and (run.islower() or run.isupper())
    return _is_hex_number(run) or _is_odd(run, _ODD_SHARE_OF_LETTERS if is_plain else _ODD_SHARE)


def _is_hex_number(run: str) -> bool:
    return bool(_HEX.fullmatch(run)) and not run.isdigit()


def _is_odd(run: str, share: float = _ODD_SHARE) -> bool:
    """Whether too many neighbours are pairs that words and names seldom have."""
    return sum(_is_odd_pair(*pair) for pair in pairwise(run)) > share * len(run)


def _is_odd_pair(first: str, second: str) -> bool:
    if first.isdigit() or second.isdigit():
        return first.isdigit() != second.isdigit()
    if first.islower() and second.isupper():
        return True
    pair = (first + second).lower()
    if "q" in pair or "x" in pair or "j" in pair:
        return pair not in ("qu", "ex", "xt", "je", "ja", "jo")
    return _VOWELS.isdisjoint(pair) and not _USUAL_CONSONANT_PAIRS.fullmatch(pair)
