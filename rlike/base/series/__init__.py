"""Time series, as far as regression needs them: their times, windows, lags and filters."""

from rlike.base.series import lags, timing  # noqa: F401

__all__: list[str] = []
