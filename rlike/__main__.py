import sys

from rlike.cli import main

sys.exit(main())
