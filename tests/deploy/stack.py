"""The services of docker-compose.yml as plain processes on loopback, behind nginx with deploy/nginx.conf.

Commands, environment and health checks are the file's. Only host names, ports and paths are replaced.
"""

import os
import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
from psycopg import sql

from tests import servers
from tests.deploy.compose import Checkout
from tests.needs import ROOT, program
from tests.servers import eventually, free_port, is_listening

HOST = "terms.test"
DATABASE_PASSWORD = "p@ss:w/rd#1 $HOME 100%?"

_NGINX = """
daemon off;
pid {folder}/nginx.pid;
{user}
events {{}}
http {{
    access_log {folder}/nginx-default.log;
    {temporary}
    include {folder}/termsmith.conf;
}}
"""


class Stack:
    def __init__(self, folder):
        self.folder, self.certificate = folder, folder / "fullchain.pem"
        self.ports = {name: free_port() for name in ("http", "https", "web", "redis")}
        self.url = f"https://{HOST}:{self.ports['https']}"
        checkout = Checkout(folder / "checkout")
        checkout.make_env(self.url)
        checkout.set(POSTGRES_PASSWORD=DATABASE_PASSWORD, TERMSMITH_LOG_LEVEL="debug")
        self.services = checkout.services()
        self.processes = {}

    @contextmanager
    def running(self):
        program("a Redis server", "redis-server")
        with ExitStack() as self._started:
            self._start_nginx()
            self._start_postgres()
            self._start("redis", self._command("redis"))
            self._await("postgres", "redis")
            self.migration = self.exec("migrate", *self._command("migrate"))
            self._start("web", self._command("web"))
            for number in range(self.services["worker"]["deploy"]["replicas"]):
                self._start("worker", self._command("worker"), number)
            self._await("web", "worker")
            yield self

    def exec(self, service, *command):
        """As `docker compose exec`."""
        environment = self._environment(service)
        return subprocess.run(command, env=environment, cwd=self.folder, capture_output=True, text=True)

    def is_healthy(self, service):
        kind, *test = map(self._local, self.services[service]["healthcheck"]["test"])
        return self.exec(service, *(["sh", "-c"] if kind == "CMD-SHELL" else []), *test).returncode == 0

    def log(self, name=""):
        return "".join(path.read_text() for path in sorted(self.folder.glob(f"{name}*.log")))

    def stop(self, service):
        """As `docker compose stop`, with the exit statuses."""
        processes = self.processes.pop(service, [])
        for process in processes:
            process.terminate()
        return [process.wait() for process in processes]

    def _local(self, value):
        value = re.sub(
            r"@(postgres|redis):|0\.0\.0\.0", lambda m: "@127.0.0.1:" if m[1] else "127.0.0.1", value
        )
        ports = {"8000": "web", "5432": "postgres", "6379": "redis"}
        value = re.sub(r"\b(8000|5432|6379)\b", lambda match: str(self.ports[ports[match[0]]]), value)
        value = value.replace("redis-server ", "redis-server --bind 127.0.0.1 ")
        return str(self.folder / "data") if value == "/data" else value

    def _command(self, service):
        return [self._local(part) for part in self.services[service]["command"]]

    def _environment(self, service):
        given = self.services[service]["environment"] if service in self.services else {}
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        return {"PATH": path, "PYTHONPATH": str(ROOT)} | {name: self._local(v) for name, v in given.items()}

    def _start(self, service, command, number=0):
        with (self.folder / f"{service}-{number}.log").open("w") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            process = subprocess.Popen(command, env=self._environment(service), cwd=self.folder, **streams)
        self.processes.setdefault(service, []).append(process)
        self._started.callback(self.stop, service)

    def _await(self, *services):
        def is_up(service):
            assert all(each.poll() is None for each in self.processes.get(service, [])), self.log(service)
            return self.is_healthy(service)

        for service in services:
            eventually(lambda service=service: is_up(service), 120)

    def _start_postgres(self):
        """Do what the image does with its environment: make the database, and ask for the password."""
        given = self.services["postgres"]["environment"]
        url = self._started.enter_context(servers.postgres())
        self.ports["postgres"] = urlsplit(url).port
        with psycopg.connect(url, autocommit=True) as connection:
            role, name = sql.Identifier(given["POSTGRES_USER"]), sql.Identifier(given["POSTGRES_DB"])
            connection.execute(sql.SQL("ALTER ROLE {} PASSWORD {}").format(role, given["POSTGRES_PASSWORD"]))
            connection.execute(sql.SQL("CREATE DATABASE {}").format(name))
            (rules,) = connection.execute("SHOW hba_file").fetchone()
            Path(rules).write_text("host all all 127.0.0.1/32 scram-sha-256\n")
            connection.execute("SELECT pg_reload_conf()")

    def _start_nginx(self):
        nginx, folder = program("nginx", "nginx", "/usr/sbin/nginx"), self.folder
        key = [
            "-newkey",
            "ec",
            "-pkeyopt",
            "ec_paramgen_curve:prime256v1",
            "-nodes",
            "-keyout",
            "privkey.pem",
        ]
        names = ["-subj", f"/CN={HOST}", "-addext", f"subjectAltName=DNS:{HOST}"]
        command = [program("openssl", "openssl"), "req", "-x509", *key, *names, "-out", self.certificate]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        site = re.sub(r" *listen \[::\].*\n", "", (ROOT / "deploy/nginx.conf").read_text())
        for shipped, local in {
            "/etc/letsencrypt/live/terms.example.org/": f"{folder}/",
            "/var/log/nginx/": f"{folder}/nginx-",
            "terms.example.org": HOST,
            "listen 80": f"listen 127.0.0.1:{self.ports['http']}",
            "listen 443": f"listen 127.0.0.1:{self.ports['https']}",
            "127.0.0.1:8000": f"127.0.0.1:{self.ports['web']}",
        }.items():
            site = site.replace(shipped, local)
        (folder / "termsmith.conf").write_text(site)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = " ".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
        user = "user root;" if os.geteuid() == 0 else ""  # Nobody else may enter the test's folder.
        (folder / "nginx.conf").write_text(_NGINX.format(folder=folder, temporary=temporary, user=user))
        self._start("nginx", [nginx, "-e", "stderr", "-c", folder / "nginx.conf"])
        eventually(lambda: is_listening(self.ports["https"]) or self.processes["nginx"][0].poll() is not None)
        assert is_listening(self.ports["https"]), self.log("nginx")
