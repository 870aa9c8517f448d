"""A throw-away PostgreSQL on loopback, set up as docs/scale.md advises."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SETTINGS = (
    "shared_buffers=1GB",
    "work_mem=32MB",
    "random_page_cost=1.1",
    "jit=off",
    "max_wal_size=4GB",
    "max_parallel_workers_per_gather=0",
)


def unused_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def cluster() -> Iterator[str]:
    """The URL of an empty database."""
    control = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
    if control is None:
        sys.exit("Install a PostgreSQL server, or name an empty database with --database.")
    owner, port = "postgres" if os.geteuid() == 0 else None, unused_port()  # It refuses to run as root.
    with tempfile.TemporaryDirectory(prefix="termsmith-scale-") as folder:
        if owner:
            shutil.chown(folder, owner)

        def pg_ctl(*arguments: str) -> None:
            subprocess.run([control, "-s", "-D", "data", *arguments], user=owner, cwd=folder, check=True)

        locale = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
        pg_ctl("init", "-o", f"--username=termsmith --auth=trust --encoding=UTF8 --locale={locale}")
        settings = " ".join(f"-c {setting}" for setting in SETTINGS)
        pg_ctl("start", "--wait", "--log", "log", "-o", f"-p {port} -h 127.0.0.1 -k {folder} {settings}")
        try:
            yield f"postgres://termsmith@127.0.0.1:{port}/postgres"
        finally:
            pg_ctl("stop", "--mode", "immediate")
