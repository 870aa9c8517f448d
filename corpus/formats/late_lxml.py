"""lxml's `etree`, loaded on first use. It weighs 4 MB, and a web process mostly leaves XML to the jobs.

A module that names its types in annotations needs `from __future__ import annotations`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["etree"]


class _Etree:
    def __getattr__(self, name: str) -> Any:
        found = getattr(import_module("lxml.etree"), name)
        setattr(self, name, found)
        return found


if TYPE_CHECKING:
    from lxml import etree
else:
    etree = _Etree()
