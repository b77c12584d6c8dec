"""Time series, as far as regression needs them: their times, windows, lags and filters."""

from rlike.base.series import lags, timing

__all__: list[str] = []
