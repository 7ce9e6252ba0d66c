"""Downloading competitions from public sources, into a cache that also serves offline."""
