"""Linear models of data that stay in the partitions of a Dask frame."""

from rlike.partitioned.fit import PartitionedFit, fit_partitioned
from rlike.partitioned.passes import is_dask_frame
from rlike.partitioned.verbs import predict, residuals, summary

__all__ = ["PartitionedFit", "fit_partitioned", "is_dask_frame", "predict", "residuals", "summary"]
