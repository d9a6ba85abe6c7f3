"""Spark and Dask clusters of two worker processes, on loopback and with no web pages."""

from __future__ import annotations

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock


@contextmanager
def spark_cluster(folder: Path, settings: dict[str, str]) -> Iterator[Any]:
    import pyspark
    from pyspark.sql import SparkSession

    # Workers write their logs under Spark's home, so it gets one of links.
    (home := folder / "home").mkdir()
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(Path(pyspark.__file__).with_name(name))
    environment = {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
        "SPARK_SCALA_VERSION": "2.13",
        "PYSPARK_PYTHON": sys.executable,
    }
    lock = "org.apache.spark.ui.JWSFilter"
    quiet = {
        "spark.master": "local-cluster[2,1,1024]",
        "spark.ui.enabled": "false",
        # The master's and the workers' pages have no switch, so they get a key that nobody keeps.
        "spark.ui.filters": lock,
        f"spark.{lock}.param.secretKey": secrets.token_urlsafe(48),
        "spark.master.rest.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "ERROR",
        "spark.local.dir": str(folder),
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.sql.shuffle.partitions": "2",
    }
    with (
        mock.patch.dict(os.environ, environment),
        SparkSession.builder.config(map=quiet | settings).getOrCreate() as session,
    ):
        yield session


@contextmanager
def dask_cluster(folder: Path) -> Iterator[Any]:
    import dask
    from distributed import Client, LocalCluster

    no_pages = {f"distributed.{node}.http.routes": [] for node in ("scheduler", "worker")}
    with (
        dask.config.set(no_pages, temporary_directory=str(folder)),
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client
