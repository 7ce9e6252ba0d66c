"""The page for readers, as data."""
