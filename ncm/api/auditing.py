"""Audit a run, and write the report."""

from ncm.auditing.evidence import gather_evidence
from ncm.auditing.findings import Audit
from ncm.languages.language import load_language
from ncm.run.results import Run
from ncm.text.tokens import Tokenizer


def audit(run: Run) -> Audit:
    """The findings are worked out when they are asked for."""
    settings = run.manifest["settings"]
    tokenizer = Tokenizer(False, tuple(settings["lacunae"]), settings["fold_diacritics"])
    evidence = gather_evidence(run.shards(), run.comparisons(), run.stored_rules, run.words, tokenizer)
    return Audit(evidence, run.words, load_language(run.manifest["language"]["code"]))
