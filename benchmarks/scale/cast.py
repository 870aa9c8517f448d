"""The names in the generated project."""

PROJECT = "large"
MAIN, PILOT = "main", "pilot"
ADMIN, ADJUDICATOR = "admin", "adjudicator"
ANNOTATORS = tuple(f"annotator{number:02}" for number in range(1, 21))
ANNOTATOR = ANNOTATORS[0]
