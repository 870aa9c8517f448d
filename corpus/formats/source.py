"""A file's bytes as text, however it was saved."""

import codecs
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property
from pathlib import PurePosixPath
from typing import NoReturn, Protocol

from corpus.faults import BadFile, Fault, Place
from corpus.formats.choices import NO_CHOICES, Choices
from corpus.wording import counted

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_NOT_TEXT = {
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a Word document or another packed file",
    b"\xd0\xcf\x11\xe0": "an old Word or Excel file",
    b"{\\rtf": "an RTF file",
    b"\xac\xed\x00\x05": "serialised Java, which is never opened",
    b"\x1f\x8b": "a gzip archive",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
# What XML 1.0 forbids, and U+0085, which Python takes for white space and browsers do not.
FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x85\ud800-\udfff\ufffe\uffff]")
# What old editors and fixed-size exports leave at the end of a file.
_PADDING = "\x00\x1a"
_SAMPLE = 4096


class Unread(Protocol):
    @property
    def name(self) -> str: ...
    def read(self) -> bytes: ...


class Source:
    """One file to read. Whatever had to be guessed, mended or left out ends up in `warnings`."""

    def __init__(self, name: str, data: bytes, choices: Choices = NO_CHOICES) -> None:
        self.name, self.data, self.choices = name, data, choices
        self.warnings: list[Fault] = []
        # The other files of a format that spans several, by the names that its reader knows them by.
        self.companions: Mapping[str, Unread] = {}
        # Its path inside the folder or zip that the user named, and the name of the zip.
        self.inner = self.archive = ""
        # Whether `content` has replaced control characters, and said so.
        self.had_controls = False

    def beside(self, name: str, data: bytes) -> "Source":
        """A file that is read as part of this one."""
        other = Source(name, data, self.choices)
        other.warnings = self.warnings
        return other

    def companion(self, key: str) -> "Source":
        return self.beside(self.companions[key].name, self.companions[key].read())

    @property
    def stem(self) -> str:
        """The name without its extension. A number, as at the end of 2020.acl-main.1, is none."""
        path = PurePosixPath(self.name)
        return unicodedata.normalize("NFC", path.name if path.suffix[1:].isdigit() else path.stem).strip()

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @cached_property
    def verbatim(self) -> str:
        """Every character, for formats whose offsets count them."""
        return self._decode().rstrip(_PADDING)

    @cached_property
    def content(self) -> str:
        """The text with LF line ends, no BOM, and nothing that XML forbids."""
        content = with_lf(self.verbatim).replace("\ufeff", "")
        first = FORBIDDEN.search(content)
        if not first:
            return content
        if len(FORBIDDEN.findall(content[:_SAMPLE])) > max(min(len(content), _SAMPLE) // 16, 4):
            self.refuse("This is not a text file.")
        mended, count = FORBIDDEN.subn(lambda match: stand_in(match[0]), content)
        self.warn_of_controls(_place_after(self.name, content[: first.start()]), count)
        self.had_controls = True
        return mended

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        return Place(self.name, line, offset - self._line_starts[line - 1] + 1)

    def refuse(self, cause: str, place: Place | None = None) -> NoReturn:
        raise BadFile(Fault(place or Place(self.name), cause))

    def warn(self, cause: str, place: Place | None = None) -> None:
        self.warnings.append(Fault(place or Place(self.name), cause))

    def warn_of_controls(self, place: Place, count: int) -> None:
        self.warn(f"Replaced {counted(count, 'control character')} that XML cannot hold, one for one.", place)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.content))]

    def _decode(self) -> str:
        for start, what in _NOT_TEXT.items():
            if self.data.startswith(start):
                self.refuse(f"This is {what}. Save its text as plain text, docx, XML, CSV or xlsx.")
        encoding = next((name for bom, name in _BOMS if self.data.startswith(bom)), None)
        encoding = encoding or _utf16_without_bom(self.data[:_SAMPLE])
        if encoding:
            return self._decode_as(encoding)
        try:
            return self.data.decode()
        except UnicodeDecodeError:
            return self._decode_legacy()

    def _decode_legacy(self) -> str:
        declared = _declared_encoding(self.data)
        if declared:
            return self._decode_as(declared)
        lenient = self.data.decode(errors="replace")
        broken = lenient.count("\ufffd")
        if len(re.findall("[^\x00-\x7f\ufffd]", lenient)) >= broken:
            return self._decode_as("utf-8")  # Damaged UTF-8: any other reading would garble the rest.
        content = self._decode_as("cp1252")
        # Western languages have accents here and there; whole words of them mean another code page.
        if sum(map(len, re.findall("[^\x00-\x7f]{4,}", content))) * 4 > broken:
            self.refuse("The encoding is neither Unicode nor Windows-1252. Save the file as UTF-8.")
        self.warn("Not UTF-8, so it was read as Windows-1252. Check its accented letters.")
        return content

    def _decode_as(self, encoding: str) -> str:
        try:
            return self.data.decode(encoding)
        except UnicodeDecodeError as error:
            before = with_lf(self.data[: error.start].decode(encoding, "replace"))
            cause = f"The bytes here are not valid {encoding.upper()}. Save the file as UTF-8."
            self.refuse(cause, _place_after(self.name, before))


def stand_in(control: str) -> str:
    return " " if control.isspace() else "\ufffd"


def cleaned(words: str) -> str:
    """A name, note or value in the form in which it is stored."""
    if not (words.isascii() and words.isprintable()):
        words = FORBIDDEN.sub(lambda match: stand_in(match[0]), with_lf(words).replace("\ufeff", ""))
        words = unicodedata.normalize("NFC", words)
    return words.strip()


def with_lf(content: str) -> str:
    # Each careless conversion to Windows line ends adds one more CR before the LF.
    return re.sub("\r{1,3}\n|\r", "\n", content) if "\r" in content else content


def _place_after(file: str, before: str) -> Place:
    return Place(file, before.count("\n") + 1, len(before) - before.rfind("\n"))


def _utf16_without_bom(sample: bytes) -> str | None:
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(len(sample) // 20, 2) and min(even, odd) * 10 <= max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _declared_encoding(data: bytes) -> str | None:
    """The legacy encoding that an XML declaration names. Editors keep "UTF-8" there whatever they save."""
    match = _DECLARED.match(data[:_SAMPLE])
    if not match:
        return None
    try:
        name = codecs.lookup(match[1].decode()).name
        b"<".decode(name, "ignore")  # Python also has codecs that are not for text.
    except (LookupError, UnicodeError):
        return None
    if name.startswith(("utf", "ascii")) or "escape" in name:
        return None
    return "cp1252" if name == "iso8859-1" else name
