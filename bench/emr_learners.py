"""The EMR paper's four UCI tables and its two learners, all from Debian's packages."""

from __future__ import annotations

import io
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from densities import Array
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.preprocessing import minmax_scale

PACKAGES = "weka cup r-cran-mlbench default-jdk-headless"
JARS = [Path("/usr/share/java") / name for name in ("weka.jar", "cup.jar", "cup_runtime.jar")]
MLBENCH = Path("/usr/lib/R/site-library/mlbench")
# The class is each table's last column.
EXPORT = """
table <- get(data(list = commandArgs(TRUE), package = "mlbench"))
table$Id <- NULL
numbers <- sapply(table[-ncol(table)], function(column) as.numeric(as.character(column)))
write.table(cbind(numbers, as.integer(table[[ncol(table)]]) - 1), row.names = F, col.names = F)
"""

# The rows to train on, and the rows to test on.
Job = tuple[Array, Array]


@dataclass
class Table:
    x: Array
    labels: Array
    classes: int


def is_installed() -> bool:
    return all(path.exists() for path in (*JARS, MLBENCH)) and shutil.which("javac") is not None


def read(name: str) -> Table:
    text = subprocess.check_output(["Rscript", "-e", EXPORT.strip().replace("\n", ";"), name])
    values = np.genfromtxt(io.BytesIO(text))
    values = np.where(np.isnan(values), np.nanmedian(values, axis=0), values)
    labels = values[:, -1].astype(int)
    return Table(values[:, :-1], labels, labels.max() + 1)


def k_means_errors(table: Table, jobs: list[Job]) -> list[float]:
    """Columns are scaled to [0, 1], and clusters matched one to one to the sample's classes."""
    x, errors = minmax_scale(table.x), []
    for train, test in jobs:
        model = KMeans(table.classes, n_init=3, random_state=0).fit(x[train])
        agreement = np.zeros((table.classes, table.classes))
        np.add.at(agreement, (model.labels_, table.labels[train]), 1)
        class_of = linear_sum_assignment(agreement, maximize=True)[1]
        errors.append(np.mean(class_of[model.predict(x[test])] != table.labels[test]))
    return errors


def tree_errors(table: Table, jobs: list[Job]) -> list[float]:
    # J48 is far quicker on a binary column if it is told so.
    kinds = ["{0,1}" if set(column) <= {0, 1} else "numeric" for column in table.x.T]
    kinds.append("{" + ",".join(map(str, range(table.classes))) + "}")
    attributes = [f"@attribute c{j} {kind}" for j, kind in enumerate(kinds)]
    header = "\n".join(["@relation table", *attributes, "@data"])
    lines = "".join(" ".join(map(str, rows.tolist())) + "\n" for job in jobs for rows in job)
    with tempfile.NamedTemporaryFile(suffix=".arff") as arff:
        np.savetxt(arff.name, np.c_[table.x, table.labels], "%g", ",", header=header, comments="")
        program = Path(__file__).with_name("Trees.java")
        command = ["java", "-cp", ":".join(map(str, JARS)), program, arff.name]
        return list(map(float, subprocess.check_output(command, input=lines, text=True).split()))
