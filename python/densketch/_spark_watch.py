"""A `ChangeDetector` as a stateful step of a Structured Streaming query.

Spark keeps a version of the state for each micro-batch, and starts one that it runs again from the
version before. So no row counts twice.
"""

from __future__ import annotations

import copy
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import Column, DataFrame
from pyspark.sql.functions import lit
from pyspark.sql.types import DateType, StringType, StructType, TimestampNTZType, TimestampType

from . import _shards, _spark_tasks
from ._change import ChangeDetector
from ._core import Error

_EVENT = {
    "kind": "string",
    "row": "long",
    "columns": "array<string>",
    "text": "string",
    "time": "double",
    "alarm": "long",
    "provisional": "boolean",
    "tail_probability": "double",
}
_TIME_TYPES = (TimestampType, TimestampNTZType, DateType)
# A row's place in a micro-batch is its partition's number, and then this many bits of its own.
_ROW_BITS = 40


def events(
    stream: DataFrame, columns: Any, time: str | None, by: str | None, options: dict[str, Any]
) -> DataFrame:
    if not stream.isStreaming:
        raise Error("watch needs a streaming DataFrame; to compare two tables, use fit and compare")
    times = _spark_tasks.names_of_type(stream, *_TIME_TYPES)
    time = next(iter(times), None) if time is None else time
    numbers = _spark_tasks.numeric_names(stream)
    texts = _spark_tasks.names_of_type(stream, StringType)
    names = _shards.chosen(columns, [name for name in numbers + texts if name not in (time, by)])

    def read(name: str, allowed: list[str], kinds: str) -> Column:
        [column] = _spark_tasks.columns_named(stream, [name])
        if name not in allowed:
            raise Error(f'column "{name}" does not hold {kinds}')
        return column.cast("double") if name in numbers else column

    inputs = [read(name, numbers + texts, "numbers or text") for name in names]
    inputs = [column.alias(f"value{j}") for j, column in enumerate(inputs)]
    if time is not None:
        inputs.append(read(time, numbers + times, "times or numbers").alias("time"))
    [key] = [lit(True)] if by is None else _spark_tasks.columns_named(stream, [by])
    rows = _spark_tasks.numbered(stream).select(key.alias("key"), *inputs)

    blank = stream.sparkSession.sparkContext.broadcast(ChangeDetector(**options | {"n_jobs": 1}))
    # Were it left to pandas, text that is all null in one micro-batch would pass for numbers.
    dtypes = {name: "string" if name in texts else "float64" for name in names}

    def update(key: Any, parts: Iterator[pd.DataFrame], state: Any) -> Iterator[pd.DataFrame]:
        detector = _loaded(*state.get) if state.exists else copy.deepcopy(blank.value)
        batch = pd.concat(parts).sort_values(["place"] if time is None else ["time", "place"])
        values = batch.filter(like="value").set_axis(names, axis=1).astype(dtypes)
        raised = detector.update(values, None if time is None else batch["time"])
        state.update((_saved(detector),))
        records = [[*key, *(getattr(event, name) for name in _EVENT)] for event in raised]
        yield pd.DataFrame(records, columns=["key", *_EVENT], dtype=object)

    fields = StructType.fromDDL(", ".join(f"`{name}` {kind}" for name, kind in _EVENT.items()))
    found = (
        rows.mapInArrow(_with_places, StructType([*rows.schema]).add("place", "long"))
        .groupBy("key")
        .applyInPandasWithState(
            update, StructType([rows.schema["key"], *fields]), "file binary", "append", "NoTimeout"
        )
    )
    if by is None:
        return found.drop("key")
    return found.withColumnRenamed("key", _shards.free_name(by, list(_EVENT)))


def _with_places(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Numbers the rows, since a shuffle loses their order."""
    first = TaskContext.get().partitionId() << _ROW_BITS
    for batch in batches:
        yield batch.append_column("place", pa.array(np.arange(first, first + len(batch))))
        first += len(batch)


def _saved(detector: ChangeDetector) -> bytes:
    """As a .dsk file, which later releases can read; a pickle is not promised that."""
    with tempfile.TemporaryDirectory() as folder:
        detector.save(path := Path(folder, "state.dsk"))
        return path.read_bytes()


def _loaded(file: bytes) -> ChangeDetector:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "state.dsk")).write_bytes(file)
        return ChangeDetector.load(path, _spark_tasks.task_threads())
