"""The dialog that asks anything of the simulated seasons."""
