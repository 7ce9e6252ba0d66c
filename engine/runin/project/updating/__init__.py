"""Taking in newer results from a project's files or downloads."""
