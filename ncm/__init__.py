"""Noisy channel mining: variant lists, normalisation dictionaries and editorial audits from versions of a text.

The public names are listed in __init__.pyi. Each loads on first use: the compiler and pandas take most
of a second, which `ncm --help` need not wait for.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
