"""Assignments, and the notebooks and wheel that students get for them."""
