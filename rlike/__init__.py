"""R's regression toolkit for Python."""
