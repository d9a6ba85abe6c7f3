"""Whole rows, text and all, kept in the caller's own kind of table."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core import Error

Indices = NDArray[np.int64]


def _library(table: Any) -> str:
    if isinstance(table, np.ndarray):
        return "numpy"
    for name, classes in (
        ("pandas", ("DataFrame", "Series")),
        ("polars", ("DataFrame", "Series")),
        ("pyarrow", ("Table",)),
    ):
        module = sys.modules.get(name)
        if module and isinstance(table, tuple(getattr(module, each) for each in classes)):
            return name
    return "numpy"


def is_stream(X: Any) -> bool:
    """Whether it offers its rows only as an Arrow stream, as the result of a query does."""
    return hasattr(X, "__arrow_c_stream__") and _library(X) == "numpy"


def batches(X: Any) -> Iterator[Any]:
    """`X` as tables whose rows can be counted and taken. Only a stream is several."""
    if _library(X) != "numpy":
        yield X
    elif is_stream(X):
        import pyarrow as pa

        reader = pa.RecordBatchReader.from_stream(X)
        yield reader.schema.empty_table()
        yield from (pa.Table.from_batches([batch]) for batch in reader)
    else:
        array = np.asanyarray(X)
        if array.ndim not in (1, 2):
            raise Error(f"X has shape {array.shape}; expected (n,) or (n, d)")
        yield array


def take(table: Any, rows: Indices) -> Any:
    library = _library(table)
    if library == "numpy":
        # `take` is the quicker, but would first copy an array whose rows are not contiguous.
        return table.take(rows, axis=0) if table.flags.c_contiguous else table[rows]
    return table[rows] if library == "polars" else table.take(rows)


def concatenate(tables: Sequence[Any]) -> Any:
    library = _library(tables[0])
    if len(tables) == 1:
        return tables[0]
    if library == "pandas":
        return sys.modules["pandas"].concat(tables)
    if library == "polars":
        how = "diagonal_relaxed" if hasattr(tables[0], "columns") else "vertical"
        return sys.modules["polars"].concat(tables, how=how)
    if library == "pyarrow":
        return sys.modules["pyarrow"].concat_tables(tables, promote_options="permissive")
    return (np.ma if any(map(np.ma.isMaskedArray, tables)) else np).concatenate(tables)


def layout(table: Any) -> tuple[str, object]:
    """Tables of one layout can be concatenated."""
    names = names_of(table)
    return _library(table), table.shape[1:] if names is None else sorted(map(str, names))


def names_of(table: Any) -> list[Any] | None:
    if isinstance(table, np.ndarray):
        return list(table.dtype.names) if table.dtype.names else None
    names = getattr(table, "column_names" if _library(table) == "pyarrow" else "columns", None)
    return None if names is None else list(names)


def columns_of(table: Any) -> list[Any]:
    names = names_of(table)
    if names is None:
        return list(table.T) if len(table.shape) == 2 else [table]
    if _library(table) == "pandas":
        return [column for _, column in table.items()]
    return list(table.columns) if _library(table) == "pyarrow" else [table[name] for name in names]
