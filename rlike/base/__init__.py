"""R's base functions, by topic."""
