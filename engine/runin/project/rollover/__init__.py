"""Starting the season that follows a project's."""
