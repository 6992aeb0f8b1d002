"""Which engines come first."""

from types import SimpleNamespace

import pytest

from reliableweb import Query
from reliableweb._search.engine_order import order_engines
from reliableweb._state.health import ProviderHealth
from reliableweb._state.limits import Balance, Supply
from support.engines import Metered


def health(latency=1.0, supply=Supply.PLENTIFUL, wait=0.0):
    return ProviderHealth(None, latency, Balance(supply), wait)


@pytest.mark.parametrize(
    ("healths", "order"),
    [
        ([health(3), health(2), health(0.5)], "acb"),  # the first keeps its place, unless it is hopeless
        ([health(5), health(2), health(0.5)], "cba"),
        ([health(), health(0.9), health(0.1)], "abc"),  # all are fast enough
        ([health(wait=5), health(wait=2), health()], "cba"),
        ([health(supply=Supply.SCARCE), health(supply=Supply.SCARCE), health()], "abc"),
        ([health(supply=Supply.RUNNING_OUT), health(supply=Supply.SCARCE), health()], "cab"),
        ([health(supply=Supply.SPENT), health(supply=Supply.SCARCE), health()], "cba"),
        ([health(supply=Supply.SCARCE), health(supply=Supply.RUNNING_OUT), health()], "acb"),
    ],
)
def test_the_order_goes_by_authority_speed_and_supply(healths, order):
    services = [SimpleNamespace(name=name, provider=Metered(name)) for name in "abc"]
    assert "".join(candidate.name for candidate in order_engines(services, healths, Query("q")).candidates) == order
