"""The setting `limits`, as people write it."""

import pytest

from reliableweb import InvalidArgument
from reliableweb._client.keywords import Keywords
from reliableweb._settings.limits import read_limits
from reliableweb._settings.settings import NAMES

CAPS = {"brave": ((1000, 31 * 86400),), "exa": ((3, 1), (150, 86400)), "jina": ()}


@pytest.mark.parametrize(
    "written",
    [
        {"brave": "1000/month", "exa": "3/second; 150/day", "jina": "none"},
        {" Brave": "1,000 per month", "EXA": "3/s, 150 / Day;", "jina": "None"},
        "brave=1000/month,exa=3/second;150/day,jina=none",
        "brave = 1,000/month, exa='3/sec,150/days'\njina=none\n",
        '{"brave": "1000/month", "exa": "3/second; 150/day", "jina": "none"}',
    ],
)
def test_each_spelling_gives_the_same_caps(written):
    assert read_limits(written) == CAPS


@pytest.mark.parametrize(
    "written",
    [
        {"tavly": "5/day"},
        {"tavily": 5},
        {"tavily": None},
        {"tavily": ""},
        {"tavily": "5"},
        {"tavily": "5/m"},
        {"tavily": "-5/day"},
        {"tavily": "1.000/month"},
        {"tavily": "1,5/day"},
        {"tavily": "none; 5/day"},
        {"direct": "5/day"},
        "5/day",
        "tavily=5/day,tavily=none",
        ["tavily=5/day"],
    ],
)
def test_a_mistake_never_lifts_a_cap(fake_web, make_client, written):
    with pytest.raises(InvalidArgument, match="limits"):
        make_client(limits=written).search("tide pools")
    assert fake_web.calls == []


def test_every_setting_is_a_typed_keyword():
    assert tuple(Keywords.__annotations__) == NAMES
