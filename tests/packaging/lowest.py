"""Installs the lowest version of each dependency that setup.cfg admits, extras for users included."""

import configparser
import subprocess
import sys


def install_lowest(requirements, *options):
    pins = [line.replace(">=", "==", 1) for line in requirements.splitlines() if line]
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *options, *pins], check=True)


config = configparser.ConfigParser()
config.read("setup.cfg")
extras = config["options.extras_require"]
for_users = [extras[name] for name in extras if name not in ("test", "lint")]
# The newest kombu, which Celery brings, refuses the oldest redis.
install_lowest("\n".join([*for_users, "kombu>=5.4.2"]))
# An extra may ask for more than we do, but a user without it can have these.
required = config["options"]["install_requires"].splitlines()
# The vendors' SDKs, which the tests use, need a recent typing_extensions.
install_lowest("\n".join(line for line in required if not line.startswith("typing_extensions")), "--no-deps")
