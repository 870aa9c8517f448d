"""The ids of the documents that a stored result rests on, in a form that is quick to load."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable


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
