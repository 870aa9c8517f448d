"""Many thousands of ids as one value: in a query, and in a stored result."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable

from django.db import connection
from django.db.models.expressions import RawSQL


def among(ids: Iterable[int]) -> RawSQL:
    """For the right-hand side of `__in`. A parameter for each id would take longer than the query."""
    listed = ",".join(map(str, ids))
    if connection.vendor == "sqlite":
        return RawSQL("SELECT value FROM json_each(%s)", [f"[{listed}]"])
    return RawSQL("SELECT unnest(%s::bigint[])", [f"{{{listed}}}"])


def as_bits(ids: Iterable[int]) -> str:
    """A set as the lowest id and a bit for each from there on. It is read far faster than a list."""
    listed = list(ids)
    lowest = min(listed, default=0)
    bits = bytearray((max(listed, default=0) - lowest) // 8 + 1)
    for pk in listed:
        bits[(pk - lowest) // 8] |= 1 << (pk - lowest) % 8
    return f"{lowest} {b64encode(zlib.compress(bits)).decode()}"


def those_in(written: str | list[int], ids: Iterable[int]) -> set[int]:
    """Those of the ids that are in a set that `as_bits` wrote, or in a plain list, as older reports have."""
    if isinstance(written, list):
        return set(ids).intersection(written)
    first, encoded = written.split()
    bits, lowest = zlib.decompress(b64decode(encoded)), int(first)
    within = (pk - lowest for pk in ids if 0 <= pk - lowest < 8 * len(bits))
    return {lowest + place for place in within if bits[place // 8] >> place % 8 & 1}
