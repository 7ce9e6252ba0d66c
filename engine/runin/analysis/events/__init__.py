"""Counts any event that the user describes in the simulated seasons."""
