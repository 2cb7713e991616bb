"""Exact, fast polygon filling: masks for maps and machine learning."""

import importlib
from types import ModuleType

from . import coco
from ._core import VERSION as __version__
from ._errors import ShapeError
from ._flood import flood
from ._queries import locate, overlay
from ._rasterize import rasterize
from ._render import render
from ._shapes import Shapes

__all__ = ["ShapeError", "Shapes", "__version__", "coco", "flood", "locate", "overlay", "rasterize", "render"]


def __getattr__(name: str) -> ModuleType:
    # Dask is optional, and slow to import.
    if name == "dask":
        return importlib.import_module("spanfill.dask")
    raise AttributeError(f"module 'spanfill' has no attribute {name!r}")
