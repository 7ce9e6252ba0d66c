"""Reads the number of pages in a PDF file, and their size."""

import re


def pages_and_size(path):
    data = path.read_bytes()
    size = re.search(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", data).groups()
    return len(re.findall(rb"/Type /Page\b", data)), *map(float, size)
