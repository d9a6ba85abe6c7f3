"""Tables of numbers, text and times, in the form in which changes are looked for."""

from __future__ import annotations

import datetime
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _codes, _frames, _table, _times
from ._core import Error

Text = tuple[NDArray[np.uint32], list[str]]
Rows = tuple[list[NDArray[Any]], list[Text], NDArray[Any] | None]


class Schema(NamedTuple):
    """The names of the columns, which are empty where there are none."""

    numbers: list[str]
    texts: list[str]


def _is_time(column: Any) -> bool:
    if kind := getattr(getattr(column, "dtype", None), "kind", None):
        return bool(kind == "M")
    first = np.asarray(column[:1])
    return first.dtype.kind == "M" or any(isinstance(v, datetime.date) for v in first.flat)


def _holds_numbers(column: Any) -> bool:
    try:
        _table.numbers(column, "")
    except Error:
        return False
    return True


def _read_array(array: Any, schema: Schema | None) -> tuple[Schema, Rows]:
    array = _table.numbers(array, "X")
    if array.ndim == 1:
        # To a detector of several columns, a flat list is one row.
        width = len(schema.numbers) if schema and array.size == len(schema.numbers) else 1
        array = array.reshape(-1, max(width, 1))
    return schema or Schema([""] * array.shape[1], []), ([array], [], None)


def _read_frame(frame: Any, schema: Schema | None, time: str | None) -> tuple[Schema, Rows]:
    """The first column of times is the time, unless one is named. The others are left out."""
    names = [name if isinstance(name, str) else "" for name in _frames.names_of(frame) or [""]]
    columns = _frames.columns_of(frame)
    watched = {*schema.numbers, *schema.texts} - {""} if schema else set()
    labelled = itertools.zip_longest(names, columns, fillvalue="")
    timed = [j for j, (name, c) in enumerate(labelled) if name not in watched and _is_time(c)]
    if time is not None:
        timed.insert(0, _table.position_of(time, names))
    if schema and all(names) and all(schema.numbers + schema.texts):
        numbers, texts = ([_table.position_of(name, names) for name in kind] for kind in schema)
    else:
        rest = [j for j in range(len(columns)) if j not in timed]
        numbers = [j for j in rest if _holds_numbers(columns[j])]
        texts = [j for j in rest if j not in numbers]
    return schema or Schema([names[j] for j in numbers], [names[j] for j in texts]), (
        [_table.numbers(columns[j], f'column "{names[j] or j}"') for j in numbers],
        [_codes.coded(columns[j]) for j in texts],
        _times.seconds(columns[timed[0]]) if timed else None,
    )


def is_plain(X: Any, schema: Schema) -> bool:
    """Whether it has just the schema's numbers, so that `_table.read` will do, which is quicker."""
    if type(X) is np.ndarray:
        return X.shape[-1:] == (len(schema.numbers),) and not (schema.texts or X.dtype.names)
    return not (schema.texts or _frames.is_stream(X)) and _frames.names_of(X) == schema.numbers


def read(X: Any, schema: Schema | None, time: Any = None) -> Iterator[tuple[Schema, Rows]]:
    """Each batch of `X` that has rows, in the columns of `schema` or else in its own.

    `time` is each row's time, or the name of the column that has it.
    """
    name = time if isinstance(time, str) else None
    given = None if time is None or name else _times.seconds([time] if np.ndim(time) == 0 else time)
    for batch in _frames.batches([X] if np.isscalar(X) else X):
        if len(batch) == 0:
            continue
        if isinstance(batch, np.ndarray) and not batch.dtype.names and not name:
            schema, rows = _read_array(batch, schema)
        else:
            schema, rows = _read_frame(batch, schema, name)
        yield schema, rows if given is None else (rows[0], rows[1], given)
