import pytest
from django.test import override_settings

import reliableweb

pytestmark = pytest.mark.usefixtures("django_project")


@pytest.mark.parametrize("in_environment", [False, True])
def test_a_mistyped_cache_does_not_lift_a_cap(upstream, monkeypatch, in_environment):
    config = {"engines": [upstream.engine("paid")], "limits": {"paid": "5/month"}}
    with override_settings(RELIABLEWEB=config):
        assert reliableweb.search("pools")
    if in_environment:
        monkeypatch.setenv("RELIABLEWEB_STATE", "django://defualt")
    else:
        config["state"] = "django://defualt"
    with override_settings(RELIABLEWEB=config), pytest.raises(reliableweb.ProviderError, match="store"):
        reliableweb.search("tides")
