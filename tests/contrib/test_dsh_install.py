import sys
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from reliableweb._cli import cli

BLOCK = """\
# My patches
- id: tools   # keep this
  config:
    limit: !!js process.env.LIMIT ?? 3
    note: |
      two
      lines
- insert:
  - {id: mine, name: './mine.js'}

# The end
"""
LAYOUTS = {
    "stock": "# Your patch layer\n[]\n",
    "block": BLOCK,
    "block text last": "- id: a\n  note: |\n    text\n# after\n",
    "windows": "\ufeff" + BLOCK.replace("\n", "\r\n"),
    "indented": "---\n  - id: 潮\n    disabled: true\n...\n",
    "json": '[\n  {"id": "a", "disabled": true}\n]\n',
    "override": "# mine\n- id: reliable-web\n  disabled: true\n",
}


@pytest.fixture
def patch(tmp_path, monkeypatch):
    monkeypatch.setenv("DSH_HOME", str(tmp_path / "dsh home"))
    path = tmp_path / "dsh home/profiles/web/cordis.patch.yml"
    path.parent.mkdir(parents=True)
    return path


def dsh(verb, profile="web"):
    return CliRunner().invoke(cli, ["dsh", verb, "--profile", profile])


def load(path):
    return yaml.load(path.read_text("utf-8"), yaml.BaseLoader)


def our_row(path):
    (row,) = [row for entry in load(path) for row in entry.get("insert", []) if row["id"] == "reliable-web"]
    assert Path(row["name"]).is_absolute()
    assert Path(row["name"]).is_file()
    assert row["config"]["python"] == sys.executable
    return row


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_install_adds_one_row_and_uninstall_gives_the_same_bytes_back(patch, text):
    patch.write_bytes(text.encode())
    before = load(patch)
    assert dsh("install").output.startswith("Installed")
    assert dsh("install").output.startswith("Already installed")
    ours = {"insert": [our_row(patch)]}
    assert [entry for entry in load(patch) if entry != ours] == before
    assert dsh("uninstall").output.startswith("Removed")
    assert dsh("uninstall").output.startswith("Not installed")
    assert patch.read_bytes() == text.encode()
    assert list(patch.parent.iterdir()) == [patch]


@pytest.mark.parametrize("text", ["", "# only a comment", "- id: a\n  disabled: true"])
def test_a_file_without_a_list_or_a_last_line_end_stays_loadable(patch, text):
    patch.write_text(text)
    dsh("install")
    assert our_row(patch)
    dsh("uninstall")
    assert load(patch) == (yaml.load(text, yaml.BaseLoader) or [])
    assert patch.read_text().startswith(text)


def test_the_row_comes_before_a_patch_that_configures_it(patch):
    patch.write_text(BLOCK + LAYOUTS["override"])
    dsh("install")
    assert load(patch)[-2:] == [{"insert": [our_row(patch)]}, {"id": "reliable-web", "disabled": "true"}]


@pytest.mark.parametrize(
    "config",
    ["", "    config:\n", "    config: {}\n", "    config: {python: old}\n", "    config:\n      python:\n"],
)
def test_installing_again_brings_the_paths_up_to_date(patch, config):
    patch.write_text(f"- insert:\n  - id: reliable-web\n{config}    name: /old/index.js\n")
    assert dsh("install").exit_code == 0
    assert our_row(patch)["config"] == {"python": sys.executable}


def test_settings_and_neighbouring_rows_are_never_lost(patch):
    ours = "  - id: reliable-web\n    name: old\n    config:\n      braveApiKey: hush  # mine\n"
    neighbour = "  # a neighbour\n  - id: mine\n    name: mine\n"
    patch.write_text(f"- insert:\n{ours}{neighbour}")
    dsh("install")
    assert our_row(patch)["config"]["braveApiKey"] == "hush"
    assert "# mine" in (installed := patch.read_text())
    backup = dsh("uninstall").output.splitlines()[1].partition("kept in ")[2]
    assert patch.read_text() == f"- insert:\n{neighbour}"
    assert Path(backup).read_text() == installed


def test_a_link_and_its_targets_mode_stay(patch, tmp_path):
    target = tmp_path / "dotfile.yml"
    target.write_text("[]\n")
    target.chmod(0o640)
    patch.symlink_to(target)
    dsh("install")
    assert our_row(target)
    assert (patch.is_symlink(), target.stat().st_mode & 0o777) == (True, 0o640)


def test_a_profile_that_has_not_been_used_is_made_by_install_only():
    path = Path.home() / ".dsh/profiles/sdk/cordis.patch.yml"
    assert dsh("uninstall", "sdk").exit_code == 0
    assert not path.parent.exists()
    assert "has not been used yet" in dsh("install", "sdk").output
    assert our_row(path)


@pytest.mark.parametrize("verb", ["install", "uninstall"])
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"- id: a\n- key: hush: x\n", "not valid YAML at line 2"),
        (b"id: a\n", "not a YAML list"),
        (b"\xff", "not UTF-8"),
    ],
)
def test_a_file_that_cannot_be_read_is_left_alone(patch, verb, data, cause):
    patch.write_bytes(data)
    done = dsh(verb)
    assert (done.exit_code, patch.read_bytes()) == (1, data)
    assert cause in done.output
    assert "hush" not in done.output


def test_an_edit_that_would_change_another_row_is_refused(patch):
    text = "- id: a\n  config: &shared {x: 1}\n- insert:\n  - {id: reliable-web, name: old, config: *shared}\n"
    patch.write_text(text)
    done = dsh("install")
    assert (done.exit_code, patch.read_text()) == (1, text)
    assert "by hand" in done.output


@pytest.mark.parametrize("name", ["", "..", "a/b"])
def test_a_profiles_name_is_no_path(name):
    done = dsh("install", name)
    assert (done.exit_code, "is not a profile's name" in done.output) == (2, True)
