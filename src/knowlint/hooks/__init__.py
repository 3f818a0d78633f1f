"""What git and the pre-commit framework run. Kept apart from the command line, which is slower to load."""
