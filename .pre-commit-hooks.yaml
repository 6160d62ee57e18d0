- id: ordo-check
  name: ordo check
  description: Point at sentences that seem out of place in their paragraph.
  entry: ordo check
  language: python
  types: [markdown]
  # One process loads the model once.
  require_serial: true
