import sys

from rlike.cli import program

sys.exit(program())
