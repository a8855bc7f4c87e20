"""The site: courses, games and their pages."""

import sys

from main.moved import MovedModules

sys.meta_path.insert(0, MovedModules())
