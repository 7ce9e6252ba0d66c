"""Reading files into seasons, with a report of how they were read."""
