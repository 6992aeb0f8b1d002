"""Installs the lowest version of each dependency that setup.cfg admits, extras for users included."""

import configparser
import subprocess
import sys

config = configparser.ConfigParser()
config.read("setup.cfg")
extras = config["options.extras_require"]
lines = [config["options"]["install_requires"], *(extras[name] for name in extras if name not in ("test", "lint"))]
pins = [requirement.replace(">=", "==", 1) for requirement in "\n".join(lines).splitlines() if requirement]
subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *pins], check=True)
