"""The plugin inside the real DeepSeek Harness. Needs deepseek-harness-sdk, `unshare` and `ip`."""

import json
import os
import shutil
import signal
import subprocess
import sys
from importlib.resources import files
from itertools import islice
from pathlib import Path

import pytest

HERE = Path(__file__).parent
SEAL = ["unshare", "--net", *([] if os.getuid() == 0 else ["--map-root-user"])]
QUIET = """\
# No calls home.
- id: session-telemetry-otel
  disabled: true
- id: web-search-deepseek
  disabled: true
"""
SETTINGS = {"searxngUrl": "http://127.0.0.1:8080", "engineOrder": ["searxng"], "allowPrivateNetwork": True}


@pytest.fixture
def home(tmp_path, monkeypatch, need):
    tools = shutil.which("unshare") and shutil.which("ip")
    need(tools and subprocess.run([*SEAL, "true"]).returncode == 0, "a sealed network namespace")
    folder = tmp_path / "dsh"
    (folder / "profiles/sdk").mkdir(parents=True)
    (folder / "profiles/sdk/cordis.patch.yml").write_text(QUIET)
    monkeypatch.setenv("DSH_HOME", str(folder))
    monkeypatch.setenv("DSH_TELEMETRY_MODE", "DISABLED")
    monkeypatch.setenv("PYTHONPATH", str(HERE.parent), prepend=os.pathsep)
    return folder


def turn(home, *patches):
    command = [*SEAL, sys.executable, HERE / "turn.py", home, *patches]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=300).stdout)


def reliableweb_dsh(verb):
    subprocess.run([Path(sys.executable).with_name("reliableweb"), "dsh", verb, "--profile", "sdk"], check=True)


def overlay(home, row, *others):
    (home / "overlay.yml").write_text(json.dumps([{"id": "reliable-web", **row}, *others]))
    return home / "overlay.yml"


def assert_served_by_us(seen):
    assert "[Found by us](http://127.0.0.1:8080/article) — Pools on the shore." in seen["search"]
    assert "# Tide pools" in seen["fetch"]
    assert len(seen["agents"]) == 1
    assert seen["codes"] == ["WEB_UNSUPPORTED_CONTENT_TYPE"]


def assert_stock(seen):
    assert '"deepseek-official" is not registered' in seen["search"]
    # The stock provider refuses loopback.
    assert seen["agents"] == []
    assert seen["codes"] == ["WEB_BLOCKED_URL", "WEB_PROVIDER_CONFIGURED_MISSING"]


def test_both_tools_are_ours_between_install_and_uninstall(home, monkeypatch):
    monkeypatch.setenv("RELIABLEWEB_SEARXNG_URL", SETTINGS["searxngUrl"])
    monkeypatch.setenv("RELIABLEWEB_ENGINES", "searxng")
    monkeypatch.setenv("RELIABLEWEB_ALLOW_PRIVATE_NETWORK", "true")
    assert_stock(turn(home))
    reliableweb_dsh("install")
    assert_served_by_us(turn(home))
    assert_stock(turn(home, overlay(home, {"disabled": True})))
    reliableweb_dsh("uninstall")
    assert_stock(turn(home))
    assert (home / "profiles/sdk/cordis.patch.yml").read_text() == QUIET


def test_the_folder_loads_as_a_bundle_whose_row_takes_settings_and_survives_a_bad_one(home):
    profile = home / "profiles/sdk"
    shutil.copytree(files("reliableweb.contrib.dsh") / "plugin", profile / "node_modules/dsh-reliableweb")
    bundles = ["@deepseek-ai/dsh-base", "@deepseek-ai/dsh-sdk-app", "dsh-reliableweb"]
    manifest = {"dependencies": {"dsh-reliableweb": "*"}, "dsh": {"profile": {"bundles": bundles}}}
    (profile / "package.json").write_text(json.dumps(manifest))
    assert_served_by_us(turn(home, overlay(home, {"config": SETTINGS | {"searchBudgetMs": "soon"}})))


def test_a_provider_chosen_in_the_environment_is_left_alone(home, monkeypatch):
    monkeypatch.setenv("DSH_WEB_SEARCH_PROVIDER", "deepseek-official")
    reliableweb_dsh("install")
    seen = turn(home, overlay(home, {"config": SETTINGS}))
    assert '"deepseek-official" is not registered' in seen["search"]
    assert "# Tide pools" in seen["fetch"]


def test_a_bad_value_is_shown_and_unloading_gives_the_selection_back(home):
    reliableweb_dsh("install")
    unloader = {"insert": [{"id": "unloader", "name": str(HERE / "unloader.mjs")}]}
    patch = overlay(home, {"config": {"searchBudgetMs": "soon"}}, unloader)
    command = [*SEAL, "timeout", "120", Path(sys.executable).with_name("dsh"), "--profile", "sdk", "--patch", patch]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as harness:
        said = (line.strip().split(": ", 1) for line in harness.stderr)
        first = dict(islice((line for line in said if line[0] in ("reliable-web", "unloader")), 2))
        assert first["reliable-web"].startswith("The setting searchBudgetMs is wrong")
        os.kill(int(first["unloader"]), signal.SIGUSR2)
        selections = islice((line[1] for line in said if line[0] == "selected"), 2)
        assert list(selections) == ["reliable reliable", "deepseek-official http"]
