import re

import ncm
from tests.support import ROOT, run_python


def test_a_stage_imports_only_those_above_it_in_the_docs():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    stages = re.findall(r"^\| `(\w+)` \|", page, re.M)
    assert {path.parent.name for path in ROOT.glob("ncm/*/__init__.py")} <= set(stages)
    assert set(stages).isdisjoint(ncm.__all__)
    for number, stage in enumerate(stages):
        for path in [*ROOT.glob(f"ncm/{stage}/**/*.py")] or [ROOT / "ncm" / f"{stage}.py"]:
            imported = re.findall(r"^\s*from ncm\.(\w+)", path.read_text(encoding="utf-8"), re.M)
            assert set(imported).isdisjoint(stages[number + 1 :]), path


def test_each_threshold_is_used_and_has_its_meaning_and_origin():
    code = "".join(file.read_text(encoding="utf-8") for file in ROOT.glob("ncm/**/*.py") if file.stem != "thresholds")
    used = set(re.findall(r"(?:tuning|[A-Z])\.(?=(\w+))", code))
    for path in ROOT.glob("ncm/**/thresholds.py"):
        for name, rest in re.findall(r"^    (\w+): (.*)", path.read_text(encoding="utf-8"), re.M):
            assert name in used, (path, name)
            assert re.search(r"# .+ \[.+\]$", rest), (path, name)


def test_reading_a_run_loads_no_compiler(genesis_run):
    script = """
import sys
from ncm.cli.main import cli
for arguments in (["--help"], ["lookup", sys.argv[1], "vnto"], ["show", sys.argv[1], "Gen.1.1"]):
    cli(arguments, standalone_mode=False)
    assert "numba" not in sys.modules and ("pandas" in sys.modules) == (len(arguments) > 1), arguments
"""
    process = run_python("-c", script, genesis_run.folder)
    assert process.returncode == 0, process.stderr
