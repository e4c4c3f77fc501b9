"""Importing this loads all that the library would load on first use, so no timing includes an import."""

import gc
import pkgutil
from importlib import import_module

import trcd_asp

for module in pkgutil.walk_packages(trcd_asp.__path__, "trcd_asp."):
    import_module(module.name)

# Otherwise the first collection in each fork would copy every page of these modules.
gc.freeze()
