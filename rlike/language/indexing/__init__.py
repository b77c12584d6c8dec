"""R's `[`, `[[` and `$`, to select and to replace."""
