- id: callslip
  name: callslip
  description: Check the staged skills, memories and rules.
  entry: callslip check --staged
  language: python
  # A deletion can break a link, and pre-commit lists no deleted files.
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- id: callslip-all
  name: callslip (every entry)
  description: Check every skill, memory and rule. For CI, where nothing is staged.
  entry: callslip check
  language: python
  always_run: true
  pass_filenames: false
  stages: [manual]
  minimum_pre_commit_version: 3.2.0
