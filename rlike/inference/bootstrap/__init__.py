"""The bootstrap of R's boot package."""
