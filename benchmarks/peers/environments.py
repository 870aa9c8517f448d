"""A virtual environment for each tool, made the same way for all."""

import json
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path


def install(environment: Path, requirements: Sequence[str], *, reuse: bool) -> None:
    """With bytecode, as pip installs. Files are copied, so that no two tools share a library in memory."""
    receipt, wanted = environment / "requirements.json", json.dumps(list(requirements))
    if reuse and receipt.is_file() and receipt.read_text() == wanted:
        return
    if environment.exists():
        if not (environment / "pyvenv.cfg").is_file():
            sys.exit(f"{environment} is in the way, and is no virtual environment. Choose another folder.")
        shutil.rmtree(environment)
    _uv("venv", "--python", sys.executable, environment)
    options = ["--compile-bytecode", "--link-mode", "copy", "--refresh-package", "termsmith"]
    _uv("pip", "install", "--python", environment / "bin" / "python", *options, *requirements)
    receipt.write_text(wanted)


def megabytes(environment: Path) -> float:
    """The space that it takes on the disk, as `du` counts. Python itself is only linked to."""
    return sum(path.lstat().st_blocks for path in environment.rglob("*")) * 512 / 1e6


def _uv(*arguments: str | Path) -> None:
    if subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments]).returncode:
        sys.exit("The installation failed. The lines above say why.")
