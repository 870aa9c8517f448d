import unicodedata

import pytest

from tests.corpus.records import faults, paper, read, shown, warnings
from tests.notation import rdtec

FILES = {
    "a.xml": rdtec("menus", "A [naïve parser|tech] for “short” menus.\nIt costs 5 €.", "Cafés"),
    "a.txt": "A naïve parser\nfor “short” menus.\n\nIt costs 5 €.\n",
}
WAYS_TO_SAVE = {
    **{
        encoding: lambda content, encoding=encoding: content.encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
    "CRLF": lambda content: content.replace("\n", "\r\n"),
    "CR": lambda content: content.replace("\n", "\r"),
    "CRLF twice over": lambda content: content.replace("\n", "\r\r\n"),
    "decomposed": lambda content: unicodedata.normalize("NFD", content),
    "blank lines first": lambda content: f"\n \n{content}",
    "trailing spaces": lambda content: content.replace("\n", " \t\n"),
    "two BOMs": lambda content: f"\ufeff\ufeff{content}",
    "Ctrl-Z at the end": lambda content: f"{content}\x1a",
    "NULs at the end": lambda content: f"{content}\0\0",
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_a_file_reads_the_same_however_it_was_saved(name, way):
    saved, original = read(WAYS_TO_SAVE[way](FILES[name]), name), read(FILES[name], name)
    assert (saved.text, shown(saved)) == (original.text, shown(original))


def test_a_guess_at_windows_1252_is_reported():
    (warning,) = warnings("A café menu.".encode("cp1252"), "a.txt")
    assert "read as Windows-1252" in warning


def test_a_declared_legacy_encoding_is_used():
    content = '<?xml version="1.0" encoding="KOI8-R"?>' + paper("<S>Разбор меню.</S>")
    assert shown(read(content.encode("koi8-r"))) == "Разбор меню."


def test_another_code_page_is_refused_rather_than_garbled():
    (fault,) = faults("Разбор меню.".encode("cp1251"), "a.txt")
    assert "Save the file as UTF-8" in fault


def test_damaged_utf_8_is_refused_where_it_is_damaged():
    (fault,) = faults("Cafés\nnaïve ".encode() + b"\xe9 menus", "a.txt")
    assert fault.startswith("a.txt:2:7: The bytes here are not valid UTF-8")


@pytest.mark.parametrize(
    ("control", "stand_in"),
    [("\x02", "\ufffd"), ("\x0c", " "), ("\0", "\ufffd"), ("&#2;", "\ufffd"), ("&#x00000B;", " ")],
)
def test_a_control_character_is_replaced_one_for_one_and_reported(control, stand_in):
    content = paper(f'\n<S>A{control}<term class="tech">parser</term></S>')
    assert shown(read(content)) == f"A{stand_in}[parser|tech]"
    assert warnings(content) == ["a.xml:2:5: Replaced 1 control character that XML cannot hold, one for one."]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG words", "a picture"),
        (b"{\\rtf1 words}", "an RTF file"),
        (bytes(range(128)), "not a text"),
    ],
)
def test_a_file_that_is_not_text_is_named_for_what_it_is(data, cause):
    assert cause in faults(data, "a.txt")[0]
