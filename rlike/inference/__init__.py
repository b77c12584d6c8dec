"""Hypothesis tests, correlation, analysis of variance and the bootstrap."""

from rlike.inference import power as power
from rlike.inference.bootstrap.intervals import boot_ci
from rlike.inference.bootstrap.replicates import boot
from rlike.inference.contingency import chisq_test, mcnemar_test
from rlike.inference.correlation import cor
from rlike.inference.correlation_tests import cor_test
from rlike.inference.descriptive import describe_line, z_scores
from rlike.inference.experiments.layouts import friedman_test
from rlike.inference.experiments.mean_tables import model_tables
from rlike.inference.experiments.tukey import tukey_hsd
from rlike.inference.experiments.variance_analysis import summary_aov
from rlike.inference.fisher_exact import fisher_test
from rlike.inference.fishers_z import fisher_z, fisher_z_test
from rlike.inference.htest import HTest
from rlike.inference.kolmogorov import ks_test
from rlike.inference.means import oneway_test, t_test
from rlike.inference.multiple_comparisons import p_adjust, pairwise_t_test, pairwise_wilcox_test
from rlike.inference.normality import shapiro_test
from rlike.inference.partial_correlation import cor_bounds, partial_cor, partial_cor_test
from rlike.inference.portmanteau import box_test
from rlike.inference.proportions import binom_test, prop_test
from rlike.inference.rank_tests import kruskal_test, wilcox_test
from rlike.inference.variances import bartlett_test, fligner_test, var_test

__all__ = [
    "HTest",
    "bartlett_test",
    "binom_test",
    "boot",
    "boot_ci",
    "box_test",
    "chisq_test",
    "cor",
    "cor_bounds",
    "cor_test",
    "describe_line",
    "fisher_test",
    "fisher_z",
    "fisher_z_test",
    "fligner_test",
    "friedman_test",
    "kruskal_test",
    "ks_test",
    "mcnemar_test",
    "model_tables",
    "oneway_test",
    "p_adjust",
    "pairwise_t_test",
    "pairwise_wilcox_test",
    "partial_cor",
    "partial_cor_test",
    "prop_test",
    "shapiro_test",
    "summary_aov",
    "t_test",
    "tukey_hsd",
    "var_test",
    "wilcox_test",
    "z_scores",
]
