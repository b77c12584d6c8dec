"""Turns pages into matplotlib figures. Nothing imports this package until one is needed."""
