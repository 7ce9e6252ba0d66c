"""Making a new league, tournament or cup from its teams' names."""
