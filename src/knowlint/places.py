"""Where a project is. Apart from its format, so that `context` can find one without loading the engine."""

HOME = ".omc/daily-state"
SYNC_FILE = ".project-sync.yaml"
