"""Cards: pictures to post, each of which tells one story of a forecast."""
