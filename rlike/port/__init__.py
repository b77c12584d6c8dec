"""`rlike port`: an R script as Python that prints the same.

The script runs three times. `observation` runs it as R and notes what each expression was.
`statements` then writes several wordings of each statement, from the most idiomatic down to
`r("...")`, and `trial` runs a program that tries them in turn against the first run's variables
and text. `program` joins the winners, and `porting` runs that file once more as the check.
"""

from rlike.port.command import port_file
from rlike.port.porting import Port, port

__all__ = ["Port", "port", "port_file"]
