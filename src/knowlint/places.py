"""Where the configuration and a project are. They are named here so that finding them need not load the engine."""

OWN_FILE = ".knowlint.toml"
HOME = ".omc/daily-state"
SYNC_FILE = ".project-sync.yaml"
