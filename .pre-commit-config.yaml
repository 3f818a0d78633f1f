repos:
  - repo: local
    hooks:
      - id: knowlint
        name: knowlint
        entry: .venv/bin/knowlint hook framework-check
        language: system
        always_run: true
        require_serial: true
