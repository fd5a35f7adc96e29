"""`python -m guiapp` is `talkapart`."""

import sys

from guiapp.launch import main

sys.exit(main())
