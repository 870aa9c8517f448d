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


def has_any(written: str, ids: Iterable[int]) -> bool:
    """Whether a set that `as_bits` wrote has one of these."""
    lowest, encoded = written.split()
    bits, places = zlib.decompress(b64decode(encoded)), (pk - int(lowest) for pk in ids)
    return any(0 <= place < 8 * len(bits) and bits[place // 8] >> place % 8 & 1 for place in places)
