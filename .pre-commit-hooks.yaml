# At a tag hooks-vX.Y.Z, pip installs that release's wheel for these. At any other, it builds one.
- id: mojiscope-fix
  name: mojiscope fix
  description: Repair mojibake in place. The originals are kept for `mojiscope fix --undo`.
  entry: mojiscope fix --write
  language: python
  types: [text]
  # One run, so that one undo takes all of it back.
  require_serial: true
- id: mojiscope-check
  name: mojiscope check
  description: Find mojibake, lost letters, hidden characters and encodings that break a build.
  entry: mojiscope check
  language: python
  types: [text]
- id: mojiscope-fix-installed
  name: mojiscope fix
  description: The same as mojiscope-fix, with the mojiscope that is on the PATH.
  entry: mojiscope fix --write
  language: system
  types: [text]
  require_serial: true
- id: mojiscope-check-installed
  name: mojiscope check
  description: The same as mojiscope-check, with the mojiscope that is on the PATH.
  entry: mojiscope check
  language: system
  types: [text]
