# Save as .pre-commit-config.yaml. A commit has only some of the files, so mark the policy's rules
# "optional" or set "lint": {"unmatched-rule": "off"} before adding --strict.
repos:
  - repo: local
    hooks:
      - id: ptxpost
        name: ptxpost
        entry: ptxpost check -p policy.json
        language: system
        files: \.ptx$
        require_serial: true
