"""R's random numbers: the same draws from the same seed, leaving the stream in the same place."""
