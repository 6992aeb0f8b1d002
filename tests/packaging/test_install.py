"""The package works outside the checkout, however it was installed. Needs the package index, so tox runs it."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FIND_BROWSER = "import sys, reliableweb._fetch.browser.process as browser; browser.find_browser(sys.executable)"
USES = {
    "django": ["python", "-c", "import reliableweb.contrib.django"],
    "flask": ["python", "-c", "import reliableweb.contrib.flask"],
    "celery": ["python", "-c", "import reliableweb.contrib.celery"],
    "redis": ["python", "-c", "import reliableweb; reliableweb.Client(state='redis://127.0.0.1:1').status()"],
    "mcp": ["reliableweb", "mcp"],
    "office": ["python", "-c", r"import reliableweb; reliableweb.extract(rb'{\rtf1\ansi Tide pools}')"],
    "browser": ["python", "-c", FIND_BROWSER],
}
FILES = "import importlib.resources as r; print(*(p.name for p in r.files('reliableweb').rglob('*')))"


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True, capture_output=True)
    return {"wheel": next(folder.glob("*.whl")), "sdist": next(folder.glob("*.tar.gz")), "git": f"git+{ROOT.as_uri()}"}


@pytest.fixture
def run(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)

    def call(program, *arguments, check=True):
        command = [tmp_path / "env/bin" / program, *arguments]
        done = subprocess.run(command, cwd=tmp_path, input="", capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done.stdout + done.stderr

    return call


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_the_main_job_runs_without_extras_and_each_missing_one_is_named(run, sources, source):
    run("pip", "install", sources[source])
    assert "fused search" in run("reliableweb", "verify", "--offline")
    assert {"py.typed", "index.js", "package.json", "watch.js", "model.json"} <= set(run("python", "-c", FILES).split())
    for extra, use in USES.items():
        assert f"pip install 'reliableweb[{extra}]'" in run(*use, check=False).splitlines()[-1]


@pytest.mark.parametrize("extra", USES)
def test_the_main_job_runs_with_each_extra(run, sources, extra):
    run("pip", "install", f"{sources['wheel']}[{extra}]")
    assert "fused search" in run("reliableweb", "verify", "--offline")
    assert "pip install" not in run(*USES[extra])
