"""Generalised linear models. They are linear fits too, and share the verbs of `lm`."""
