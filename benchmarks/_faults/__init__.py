"""Faults to plant in a document's answer. They go by the evidence alone, and share no code with the diagnosis.

A fault yields every way to plant it, each as a function that gives the faulty prediction.
"""

from _faults import ink, records, values  # noqa: F401 (each adds its faults to the list)
from _faults.planting import FAULTS, Misread, Subject

__all__ = ["FAULTS", "Misread", "Subject"]
