"""What the gate hands to CI systems."""

import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from gate_runs import compare, noisy_run, scaled

ODD_ID = 'a|b <i>&"\x01*'


@pytest.fixture
def outputs(textune, tmp_path):
    base = noisy_run(1)
    base["cases"][0]["id"] = ODD_ID
    new = scaled(base, 1.5, slice(0, 1))
    del new["cases"][2]
    compare(textune, tmp_path, base, new, "--markdown", "o/s.md", "--junit", "o/j.xml", status=1)
    return tmp_path / "o"


def test_junit_has_a_test_for_each_case_and_a_failure_for_each_fault(outputs):
    suite = ElementTree.parse(outputs / "j.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("20", "2")
    failures = {
        case.get("name"): failure.get("type")
        for case in suite.iter("testcase")
        for failure in case.iter("failure")
    }
    assert failures == {ODD_ID.replace("\x01", " "): "slower", "p1/global": "missing"}


def test_markdown_lists_what_changed_and_keeps_names_as_text(outputs):
    text = (outputs / "s.md").read_text()
    rows = [line for line in text.splitlines() if line.startswith("|")]
    assert [row.count("|") for row in rows] == [6] * 4
    assert "Failed: 18 same, 1 slower, 1 missing" in text
    assert "<i>" not in text


def test_an_output_never_replaces_an_input(textune, tmp_path):
    compare(textune, tmp_path, noisy_run(1), noisy_run(1), "--junit", "base.json", status=2)
    textune("compare", "base.json", "new.json")


def test_the_example_workflow_passes_actionlint(root):
    program = shutil.which("actionlint") or shutil.which(root / ".venv/conda/bin/actionlint")
    if program is None:
        pytest.skip("scripts/setup needs micromamba or conda to install actionlint")
    subprocess.run([program, root / "docs/github-workflow.yml"], check=True)


@pytest.mark.parametrize("flags", [("-o", "."), ("--markdown", "base.json")])
def test_paired_never_replaces_a_spec(textune, write_spec, flags):
    base = write_spec({"pattern": "warp"}, "base.json")
    done = textune("paired", "warp", "--base-spec", base, *flags, status=2)
    assert "would replace the spec" in done.stderr
    assert base.read_text() == '{"pattern": "warp"}'
