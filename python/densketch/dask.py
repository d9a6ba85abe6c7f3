"""Sketches, samples and scores of a Dask DataFrame. Only summaries leave the workers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from . import _shards
from ._density import Density

if TYPE_CHECKING:
    import pandas as pd
    from dask.dataframe import DataFrame

# Dask gives each task one of a worker's threads.
_THREADS = 1


def fit(
    ddf: DataFrame,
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
    from pandas.api.types import is_numeric_dtype

    numeric = [name for name, dtype in ddf.dtypes.items() if is_numeric_dtype(dtype)]
    job = _shards.Fit.over(ddf.columns, numeric, columns, (by, sample_weight, time), options)
    ddf = ddf[job.needed()]
    return job.result(_summaries(ddf, job), ddf._meta)


def sample(
    ddf: DataFrame, n: int, method: str = "balanced", labels: str | None = None, **options: Any
) -> pd.DataFrame:
    """A pandas frame of n whole rows that stand in for all; "coreset" adds their `weight`.

    `labels` names a column of classes. The methods and options are those of `Sampler`.
    """
    job = _shards.Sample(options, n, method, labels)
    rows, added = job.result(_summaries(ddf, job), ddf._meta)
    # Partitions may each have categories of their own, which pandas drops on joining them.
    categories = {name: "category" for name, dtype in ddf.dtypes.items() if dtype == "category"}
    return rows.astype(categories).assign(**added)


def score(
    ddf: DataFrame,
    density: Density,
    measure: str = "anomaly_score",
    *,
    columns: str | Sequence[str] | None = None,
) -> DataFrame:
    """The frame, still lazy, with one more column, named as the `measure`.

    That is "anomaly_score", "tail_probability", "logpdf" or "pdf". `columns` stand for the
    density's, in its order; by default they are those of the same names.
    """
    import dask

    question = _shards.Score(density, measure, columns, ddf.columns)
    # As a key of its own in the graph, it reaches each worker once.
    shipped = dask.delayed(question, traverse=False)
    values = ddf[question.columns].map_partitions(_score, shipped, meta=(question.name, "float64"))
    return ddf.assign(**{question.name: values})


def _summaries(ddf: DataFrame, job: _shards.Job[Any]) -> Sequence[bytes]:
    """The last level of a tree of merges."""
    import dask

    job.check(ddf._meta)
    # Dask fuses this with the task that makes the partition, so that no rows move between the two.
    leaves = ddf.map_partitions(_summarise, job, meta=("state", object), enforce_metadata=False)
    level = [dask.delayed(_state_in)(leaf) for leaf in leaves.to_delayed()]
    while len(level) > _shards.FAN_IN:
        starts = range(0, len(level), _shards.FAN_IN)
        level = [dask.delayed(_shards.merge)(level[i : i + _shards.FAN_IN]) for i in starts]
    return list(dask.compute(*level))


def _summarise(rows: pd.DataFrame, job: _shards.Job[Any], partition_info: Any = None) -> pd.Series:
    import pandas as pd

    return pd.Series([job.summarise([rows], partition_info["number"], _THREADS)], dtype=object)


def _state_in(leaf: pd.Series) -> Any:
    return leaf.iloc[0]


def _score(rows: pd.DataFrame, question: _shards.Score) -> pd.Series:
    import pandas as pd

    return pd.Series(question([column for _, column in rows.items()], _THREADS), rows.index)
