"""A Franka Panda that its users teach."""

import lazy_loader

# The names of __init__.pyi load on first use, so a command pays only for the libraries it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
