"""Put the page together. Users' text is only ever data in it, and it may load nothing from outside."""

import base64
import gzip
import hashlib
import json
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

SIGNATURE = '<meta name="generator" content="ncm">'

_SOURCES = Path(__file__).parent / "sources"
_SCRIPTS = (
    *("dom.js", "address.js", "search.js", "tables.js", "charts.js", "pairs.js", "reading.js", "passages.js"),
    *("changes.js", "views.js", "stemma.js", "borrowings.js", "overview.js", "main.js"),
)


def render_page(title: str, findings: object, passages: object) -> str:
    """Fill the template. The passages are packed apart, and unpacked when first shown, so the page opens at once."""
    script = "\n".join((_SOURCES / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    templates = Environment(loader=FileSystemLoader(_SOURCES), autoescape=True, undefined=StrictUndefined)
    return templates.get_template("report.html").render(
        title=title,
        signature=SIGNATURE,
        style=(_SOURCES / "style.css").read_text(encoding="utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        findings=packed(findings),
        passages=packed(passages),
    )


def packed(data: object) -> str:
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
