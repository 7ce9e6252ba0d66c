"""The user's changes to a project: its real results, its teams and its what-ifs."""
