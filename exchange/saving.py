"""Putting exported files in a zip or a folder. The same files give the same bytes."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from corpus.faults import Refused
from corpus.formats.output import File, parts_of
from corpus.wording import counted, some

Files = Iterable[File]

_UNIX = 3


def write_zip(files: Files, stream: IO[bytes], compression: int = zipfile.ZIP_DEFLATED) -> None:
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files:
            member = zipfile.ZipInfo(name)  # Dated 1980, whenever it is written.
            member.create_system, member.external_attr = _UNIX, 0o100644 << 16
            member.compress_type = compression
            if isinstance(content, bytes):
                archive.writestr(member, content)
                continue
            # A member's header depends on its size, which has to be known first.
            with tempfile.TemporaryFile() as whole:
                whole.writelines(content)
                member.file_size = whole.tell()
                whole.seek(0)
                with archive.open(member, "w") as target:
                    shutil.copyfileobj(whole, target)


def save(files: Files, out: Path) -> list[str]:
    """Write to a folder, or to a zip if the name says so, and return warnings.

    Everything is written aside first, so that a refusal or a full disk leaves `out` as it was.
    """
    is_zip = out.suffix.lower() == ".zip"
    if out.exists() and out.is_dir() == is_zip:
        raise Refused(
            f"{out} is {'a folder' if is_zip else 'a file'}. Name a folder, or a file that ends in .zip."
        )
    try:
        beside = out if out.is_dir() else out.parent
        beside.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".termsmith-", dir=beside) as folder:
            draft = Path(folder, "draft")
            if is_zip:
                with draft.open("wb") as stream:
                    write_zip(files, stream)
                draft.replace(out)
                return []
            names = _write_folder(files, draft)
            for name in names:
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(draft / name, out / name)
    except OSError as error:
        raise Refused(f"{out} cannot be written: {error.strerror}.") from None
    # Files of the same kinds at the same depths.
    patterns = {"*/" * name.count("/") + f"*{Path(name).suffix}" for name in names}
    alike = {path.relative_to(out).as_posix() for pattern in patterns for path in out.glob(pattern)}
    older = sorted(alike - set(names))
    return (
        [f"warning: {out} also holds {counted(len(older), 'file')} from before: {some(older)}."]
        if older
        else []
    )


def _write_folder(files: Files, folder: Path) -> list[str]:
    names = []
    for name, content in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("wb") as stream:
            stream.writelines(parts_of(content))
        names.append(name)
    return names
