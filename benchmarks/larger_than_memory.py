"""Fit a Parquet data set that no worker could hold, on a cluster of one worker and of two.

    python -m benchmarks.larger_than_memory [--rows 100000000] [--folder /tmp]

The data take about 90 bytes a row on disk, and are deleted at the end.
"""

from __future__ import annotations

import argparse
import os
import resource
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client, LocalCluster

from rlike import lm

MEMORY_LIMIT = "2GB"
ROWS_A_FILE = 1_000_000
BYTES_A_ROW = 90
SLOPES = {f"x{j}": j / 10 for j in range(1, 11)}
GROUPS = [f"g{j:02}" for j in range(20)]
NUMBERS = "y ~ " + " + ".join(SLOPES)


def write_data(folder: Path, n_rows: int) -> None:
    for number, start in enumerate(range(0, n_rows, ROWS_A_FILE)):
        rng, count = np.random.default_rng(number), min(ROWS_A_FILE, n_rows - start)
        rows = pd.DataFrame({name: rng.standard_normal(count) for name in SLOPES})
        codes = rng.integers(len(GROUPS), size=count)
        rows["y"] = rows @ pd.Series(SLOPES) + codes / 10 + rng.standard_normal(count)
        rows["g"] = pd.array(GROUPS, dtype="str").take(codes)
        rows.to_parquet(folder / f"{number:05}.parquet", use_dictionary=["g"])


def timed(label: str, work: Callable[[], Any]) -> Any:
    start = time.perf_counter()
    result = work()
    print(f"  {label:44}{time.perf_counter() - start:8.2f} s", flush=True)
    return result


def peak_megabytes() -> float:
    """This process's greatest resident memory, which Linux gives in kilobytes."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def measure(folder: Path, n_workers: int, n_rows: int) -> pd.Series:
    options = {"memory_limit": MEMORY_LIMIT, "host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(n_workers=n_workers, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        print(f"{n_workers} worker(s) of {MEMORY_LIMIT}; load average {os.getloadavg()[0]:.1f}")
        data = dd.read_parquet(folder)
        lm(NUMBERS, data.partitions[:n_workers])  # The workers' imports are not timed.
        timed("reading alone: data.count()", lambda: data[["y", *SLOPES]].count().compute())
        timed("lm, 10 numbers (1 pass)", lambda: lm(NUMBERS, data))
        fit = timed("lm, and text of 20 levels (2 passes)", lambda: lm(f"{NUMBERS} + g", data))
        timed("anova, drop1, step (no pass)", lambda: (fit.anova(), fit.drop1(), fit.step(trace=0)))
        timed("printing the summary (2 passes)", lambda: str(fit.summary()))
        peak = max(client.run(peak_megabytes).values())
        print(f"  {'peak memory of a worker':44}{peak:8.0f} MB")
    assert fit.nobs() == n_rows
    errors = fit.coef()[list(SLOPES)] - pd.Series(SLOPES)
    assert errors.abs().max() < 6 / n_rows**0.5, "the slopes are not those that made the data"
    return fit.coef()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rows", type=int, default=100_000_000)
    parser.add_argument("--folder", default=tempfile.gettempdir(), help="where to write the data")
    arguments = parser.parse_args()
    needed = arguments.rows * BYTES_A_ROW
    if shutil.disk_usage(arguments.folder).free < 1.2 * needed:
        parser.error(f"{arguments.folder} has no room for {needed / 1e9:.1f} GB of data")
    with tempfile.TemporaryDirectory(dir=arguments.folder) as name:
        print(f"{arguments.rows:,} rows, {needed / 1e9:.1f} GB")
        timed("writing", lambda: write_data(Path(name), arguments.rows))
        one, two = (measure(Path(name), n_workers, arguments.rows) for n_workers in (1, 2))
    np.testing.assert_allclose(one, two, rtol=1e-10)


if __name__ == "__main__":
    main()
