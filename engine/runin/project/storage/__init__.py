"""The project file: saving it, loading it and checking what it holds."""
