"""The columns that say, in every table, where a pair or an edit stands."""

VERSIONS = ["source_version", "target_version"]
IDS = ["source_id", "target_id"]
SPANS = ["source_start", "source_end", "target_start", "target_end"]
