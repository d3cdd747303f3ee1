"""Filling the slots of a printed form, with ink or with fillable fields."""
