"""The package's exception, and its check of named options."""

from collections.abc import Sequence


class ShapeError(ValueError):
    """One of the shapes, or its value, is at fault. `index` is its position, from 0."""

    def __init__(self, index: int, reason: str) -> None:
        super().__init__(index, reason)
        self.index = index
        self.reason = reason

    def __str__(self) -> str:
        return f"shape {self.index}: {self.reason}"


def choose(option: str, given: object, names: Sequence[str]) -> int:
    """The position of `given` among `names`, which are listed in the order of the C enumeration."""
    if not isinstance(given, str) or given not in names:
        raise ValueError(f"{option} must be one of {', '.join(map(repr, names))}, not {given!r}")
    return names.index(given)
