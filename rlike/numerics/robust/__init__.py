"""Robust estimators on complete, finite arrays. Tables have a row for each observation."""
