# An edit in one file can make code stale in another, so each hook covers the whole database.
- id: hone-check
  name: hone check
  description: Fails if a rewrite is pending or generated code is stale.
  entry: hone check
  language: system
  types_or: [c, c++, cuda]
  pass_filenames: false
- id: hone-rewrite
  name: hone rewrite
  description: Applies pending rewrites and regenerates stale code.
  entry: hone rewrite -i
  language: system
  types_or: [c, c++, cuda]
  pass_filenames: false
