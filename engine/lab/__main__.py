import sys

from engine.lab.cli import main

sys.exit(main(sys.argv[1:]))
