"""What `compare` and `ChangeDetector` return."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Side(NamedTuple):
    """One side of a box: `low <= column < high`, or else one exact `value`, as it is written."""

    column: str | int
    low: float
    high: float
    value: str | None


@dataclass(frozen=True)
class Finding:
    """One way in which the rows changed.

    `cause` is "box", "value", "location", "spread", "tails", "dependence", "missing" or "rate".
    `before` and `after` are the shares of the rows in the `box`, or missing; or the rows a second.
    """

    cause: str
    columns: list[str | int]
    box: list[Side]
    before: float
    after: float
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Event:
    """What a `ChangeDetector` has to say, once it has seen `row` rows.

    The alarms are of `kind` "change", "missing", "rate" and "silence". "settled" and "end" follow
    them, with the same `alarm` number. "drift" and "dull" are notices, and "anomaly" is one row.
    """

    findings: list[Finding] = field(repr=False)
    kind: str
    row: int
    columns: list[str | int]
    text: str
    time: float | None = field(repr=False)
    alarm: int = field(repr=False)
    provisional: bool = field(repr=False)
    tail_probability: float | None = field(repr=False)

    def __str__(self) -> str:
        return f"row {self.row} {self.kind}: {self.text}"


@dataclass(frozen=True)
class Comparison:
    """Whether two tables differ, by how much, and where. It is true if they do.

    `distance` is the largest share of the rows that moved, and `distances` has the most that each
    column's two cdfs differ. `columns` are those in the findings; `unmatched`, on one side only.
    """

    findings: list[Finding]
    changed: bool
    p_value: float
    distance: float
    distances: dict[str | int, float]
    columns: list[str | int]
    unmatched: list[str]
    text: str

    def __bool__(self) -> bool:
        return self.changed

    def __str__(self) -> str:
        return "\n  ".join([self.text, *map(str, self.findings)])


def findings_of(records: Sequence[tuple[Any, ...]]) -> list[Finding]:
    return [
        Finding(cause, columns, [Side(*side) for side in box], *rest)
        for cause, columns, box, *rest in records
    ]


def events_of(records: Sequence[tuple[Any, ...]]) -> list[Event]:
    return [Event(findings_of(findings), *rest) for findings, *rest in records]
