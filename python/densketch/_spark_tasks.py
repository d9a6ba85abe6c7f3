"""How rows reach Python in a Spark task, and how summaries get back to the driver."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any

import pyarrow as pa
from pyspark import RDD, TaskContext
from pyspark.errors import PythonException
from pyspark.sql import Column, DataFrame
from pyspark.sql.functions import arrow_udf, col
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import BooleanType, NumericType

from . import _shards
from ._core import Error

# Spark's batches are joined up to this size, since a sketch takes large ones faster.
_TABLE_BYTES = 32 << 20


def numbered(df: DataFrame) -> DataFrame:
    """With plain names. Spark would parse the dots and quotes in a name, and ignore its case."""
    return df.toDF(*(f"_{j}" for j in range(len(df.columns))))


def columns_named(df: DataFrame, names: Iterable[str]) -> list[Column]:
    """These columns of `df`, as `numbered(df)` has them."""
    return [col(f"_{j}") for j in _shards.positions(names, df.columns)]


def names_of_type(df: DataFrame, *types: type) -> list[str]:
    return [field.name for field in df.schema if isinstance(field.dataType, types)]


def numeric_names(df: DataFrame) -> list[str]:
    return names_of_type(df, NumericType, BooleanType)


def task_threads() -> int:
    return int(TaskContext.get().cpus())


def with_answers(rows: DataFrame, question: _shards.Score, columns: list[Column]) -> DataFrame:
    """Only the density's columns pass through Python."""
    shipped = rows.sparkSession.sparkContext.broadcast(question)

    def ask(*arrays: pa.Array) -> pa.Array:
        return pa.array(shipped.value(arrays, task_threads()))

    return rows.select("*", arrow_udf(ask, "double")(*(c.cast("double") for c in columns)))


def run(job: _shards.Fit | _shards.Sample, rows: DataFrame, names: Sequence[str]) -> Any:
    """The job's result on `rows`, whose columns have plain names in place of these."""
    empty = to_arrow_schema(rows.schema).empty_table().rename_columns(names)
    job.check(empty)

    def summarise(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        partition = TaskContext.get().partitionId()
        tables = (table.rename_columns(names) for table in _joined(batches))
        state = job.summarise(tables, partition, task_threads())
        yield pa.record_batch({"partition": [partition], "state": [state]})

    try:
        states = _reduce(rows.mapInArrow(summarise, "partition long, state binary").rdd)
    except PythonException as failure:
        if ours := re.search(rf"^{Error.__module__}\.Error: (.*)", str(failure), re.MULTILINE):
            raise Error(ours[1]) from failure
        raise
    return job.result(states, empty)


def _joined(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.Table]:
    held, size = [], 0
    for batch in batches:
        held.append(batch)
        size += batch.nbytes
        if size >= _TABLE_BYTES:
            yield pa.Table.from_batches(held).combine_chunks()
            held, size = [], 0
    if held:
        yield pa.Table.from_batches(held).combine_chunks()


def _reduce(level: RDD) -> list[bytes]:
    """The last level of a tree of merges. Spark's `treeReduce` merges in the order of arrival."""
    fan_in = _shards.FAN_IN
    while (count := level.getNumPartitions()) > fan_in:
        children = level.partitionBy(math.ceil(count / fan_in), lambda number: number // fan_in)
        level = children.mapPartitionsWithIndex(_merge)
    return [state for _, state in level.collect()]


def _merge(parent: int, children: Iterable[tuple[int, bytes]]) -> Iterator[tuple[int, bytes]]:
    if ordered := sorted(children, key=itemgetter(0)):
        yield parent, _shards.merge(state for _, state in ordered)
