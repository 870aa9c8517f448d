"""docker-compose.yml as Compose itself resolves it. That needs no Docker engine."""

import json
import os
import shutil
import subprocess
from functools import cache

from tests.needs import ROOT, missing


@cache
def compose_command():
    """Version 2 or later: the first was another program, which reads the file differently."""
    for command in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(command[0]):
            asked = subprocess.run([*command, "version", "--short"], capture_output=True, text=True)
            if asked.returncode == 0 and not asked.stdout.startswith("1."):
                return command
    return missing("Docker Compose 2 or later")


class Checkout:
    """A copy of the files that a server is set up from."""

    def __init__(self, folder):
        self.folder, self.env = folder, folder / ".env"
        shutil.copytree(ROOT / "deploy", folder / "deploy")
        shutil.copy(ROOT / "docker-compose.yml", folder)

    def make_env(self, *arguments):
        return self._run(self.folder / "deploy/make-env", *arguments)

    def set(self, **values):
        with self.env.open("a") as file:
            file.writelines(f"{name}='{value}'\n" for name, value in values.items())

    def config(self):
        return self._run(*compose_command(), "config", "--format", "json")

    def services(self):
        done = self.config()
        assert (done.returncode, done.stderr) == (0, "")
        # Compose prints a file that could be read again, so each $ is still doubled.
        return json.loads(done.stdout.replace("$$", "$"))["services"]

    def _run(self, *command):
        environment = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
        return subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True)
