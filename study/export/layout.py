"""The names of an export's files, which a notebook needs without Django."""

FORMAT = 1
PACKAGE = "datapackage.json"
SETTINGS = "study.json"
DESIGN = "design.toml"
