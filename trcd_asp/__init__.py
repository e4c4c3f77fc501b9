"""Causal reasoning and discovery for linked tables that change over time."""

import lazy_loader

# The public names are listed in __init__.pyi and load on first use, so a query never imports pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
