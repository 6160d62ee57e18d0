"""Apart from `__init__.py`, which every stage imports, so that a new number reruns none."""

__version__ = "0.3.0"
