"""The This round tab."""
