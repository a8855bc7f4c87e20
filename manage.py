#!/usr/bin/env python
from mvsim.cli import main

if __name__ == "__main__":
    main()
