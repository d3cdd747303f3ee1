"""Pen marks. The type shows a wrong value, lacks a row or has one too many, and the pen puts it right."""
