"""Sketches, samples, scores and changes of a Spark DataFrame. Only summaries reach the driver."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from . import _shards
from ._core import Error
from ._density import Density

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


def fit(
    df: DataFrame,
    columns: str | Sequence[str] | None = None,
    *,
    by: str | None = None,
    sample_weight: str | None = None,
    time: str | None = None,
    **options: Any,
) -> Any:
    """The `Density` of these columns, by default the numeric ones; with `by`, a `GroupedDensity`.

    `by`, `sample_weight` and `time` name columns. The options are those of `Density`.
    """
    from ._spark_tasks import columns_named, numbered, numeric_names, run

    roles = (by, sample_weight, time)
    job = _shards.Fit.over(df.columns, numeric_names(df), columns, roles, options)
    return run(job, numbered(df).select(*columns_named(df, job.needed())), job.needed())


def sample(
    df: DataFrame, n: int, method: str = "balanced", labels: str | None = None, **options: Any
) -> DataFrame:
    """A DataFrame of n whole rows that stand in for all; "coreset" adds their `weight`.

    `labels` names a column of classes. The methods and options are those of `Sampler`. The rows are
    chosen now, and held by the driver.
    """
    from pyspark.sql.types import StructType

    from ._spark_tasks import numbered, run

    plain = numbered(df)
    # Spark allows a name twice, as after a join. Arrow could not join such tables.
    names = [c if df.columns.count(c) == 1 else f"{c} ({j})" for j, c in enumerate(df.columns)]
    rows, added = run(_shards.Sample(options, n, method, labels), plain, names)
    rows, schema = rows.rename_columns(plain.columns), StructType([*plain.schema])
    for name, values in added.items():
        rows, schema = rows.append_column(name, [values]), schema.add(name, "double", False)
    return df.sparkSession.createDataFrame(rows, schema).toDF(*df.columns, *added)


def score(
    df: DataFrame,
    density: Density,
    measure: str = "anomaly_score",
    *,
    columns: str | Sequence[str] | None = None,
) -> DataFrame:
    """The DataFrame, lazy or streaming as it was, with one more column, named as the `measure`.

    That is "anomaly_score", "tail_probability", "logpdf" or "pdf". `columns` stand for the
    density's, in its order; by default they are those of the same names.
    """
    from ._spark_tasks import columns_named, numbered, numeric_names, with_answers

    question = _shards.Score(density, measure, columns, df.columns)
    if others := [name for name in question.columns if name not in numeric_names(df)]:
        raise Error(f'column "{others[0]}" does not hold numbers')
    scored = with_answers(numbered(df), question, columns_named(df, question.columns))
    return scored.toDF(*df.columns, question.name)


def watch(
    stream: DataFrame,
    columns: str | Sequence[str] | None = None,
    *,
    time: str | None = None,
    by: str | None = None,
    **options: Any,
) -> DataFrame:
    """The stream of events that a `ChangeDetector` with these options raises, one a row.

    It watches `columns`, by default all of numbers or text. `time` names the column that orders a
    micro-batch, by default the first of timestamps. With `by`, each value of that column has a
    detector of its own. The detectors are saved in the query's checkpoint.
    """
    from ._spark_watch import events

    return events(stream, columns, time, by, options)
