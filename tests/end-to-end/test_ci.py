"""What CI systems and other tools get from hone, given to those tools."""

import json
import os
import shutil
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest

from project import HONE, REPOSITORY, paths_taken, sample

VALIDATORS = REPOSITORY / "build/validators"
SCHEMA = Path(os.environ.get("SARIF_SCHEMA", VALIDATORS / "sarif.json"))
ACTIONLINT = shutil.which("actionlint") or shutil.which(VALIDATORS / "bin/actionlint")
WIDE = sample("sum.c").replace("void accumulate", "/* \U0001f680é */ void accumulate")
OPAQUE = "void g(void);\nvoid f(int n, int *a, int *b) { while (n--) { *a += *b; g(); } }\n"


def go_stale(project):
    project.replace("sum.c", "2 * v", "3 * v")


def assert_rewritten(project, name="sum.c"):
    assert project.check() == {"accumulate": "current"}
    assert paths_taken(project.trace(name)) == {"accumulate": ["fast", "original"]}


def test_a_gradual_check_fails_on_stale_code_only(pending):
    assert pending.hone("check", "--stale-only").stdout == ""
    pending.hone("rewrite", "-i")
    go_stale(pending)
    assert "is stale" in pending.hone("check", "--stale-only", status=1).stdout


@pytest.mark.skipif(not SCHEMA.is_file(), reason="run scripts/setup-validators for the schema")
def test_sarif_is_valid(rewritten):
    go_stale(rewritten)
    rewritten.add("a b/é.c", WIDE)
    rewritten.add("bad.c", "int broken(\n")
    rewritten.add("opaque.c", OPAQUE)
    log = json.loads(rewritten.hone("check", "--format=sarif", "--show-declined", status=2).stdout)
    schema = json.loads(SCHEMA.read_text())
    jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())
    (run,) = log["runs"]
    assert not run["invocations"][0]["executionSuccessful"]
    found = {each["ruleId"]: each for each in run["results"]}
    assert set(found) == {"restrict", "source-changed", "opaque-call"}
    for code, result in found.items():
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        assert rule["id"] == code and rule["help"]["text"]
        assert ("fixes" in result) == (code != "opaque-call")


def test_a_sarif_fix_is_the_whole_rewrite(project):
    project.add("a b.c", WIDE)
    log = json.loads(project.hone("check", "--format=sarif", status=1).stdout)
    (result,) = log["runs"][0]["results"]
    lines = [line.encode("utf-16-le") for line in WIDE.splitlines(keepends=True)]

    def span(region):
        return slice(*(
            sum(map(len, lines[:region[end + "Line"] - 1])) + 2 * (region[end + "Column"] - 1)
            for end in ("start", "end")
        ))

    text = bytearray(b"".join(lines))
    where = result["locations"][0]["physicalLocation"]["region"]
    assert text[span(where)].decode("utf-16-le") == "accumulate"
    (change,) = result["fixes"][0]["artifactChanges"]
    for each in change["replacements"]:
        text[span(each["deletedRegion"])] = each["insertedContent"]["text"].encode("utf-16-le")
    project.write(unquote(change["artifactLocation"]["uri"]), text.decode("utf-16-le"))
    assert_rewritten(project, "a b.c")


def test_annotations_escape_the_users_text(project):
    project.add("a,b:%.c", sample("sum.c"))
    project.add("x\n::stop-commands::y.c", '#error 100% "\\n::set-output"\n')
    lines = project.hone("check", "--format=github", status=2).stdout.splitlines()
    assert lines[0].startswith("::warning file=a%2Cb%3A%25.c,line=8,col=6,title=hone restrict::")
    assert lines[1].startswith("::error file=x%0A%3A%3Astop-commands%3A%3Ay.c,line=1,")
    assert "100%25" in lines[1] and len(lines) == 2


@pytest.mark.parametrize("text", [WIDE, "\ufeff" + WIDE.replace("\n", "\r\n")], ids=["lf", "crlf"])
def test_clang_apply_replacements_takes_the_fixes(project, text):
    project.add("sum.c", text)
    before = project.snapshot()
    project.hone("rewrite", "--export-fixes", "../fixes/hone.yaml")
    assert project.snapshot() == before
    project.run("clang-apply-replacements-22", "../fixes")
    assert_rewritten(project)
    project.hone("revert")
    assert project.snapshot() == before


@pytest.mark.skipif(not ACTIONLINT, reason="run scripts/setup-validators for actionlint")
def test_the_example_workflow_passes_actionlint(project):
    assert project.run(ACTIONLINT, REPOSITORY / "docs/github-workflow.yml").stdout == ""


def test_pre_commit_runs_both_hooks(pending):
    hooks = pending.outside / "hooks"
    pending.run("git", "init", "--quiet", hooks)
    shutil.copy(REPOSITORY / ".pre-commit-hooks.yaml", hooks)
    git = "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for command in "add .", "commit -qm hooks", "tag v1":
        pending.run(*git, "-C", hooks, *command.split())
    env = {"PATH": f"{HONE.parent}:{os.environ['PATH']}", "PRE_COMMIT_HOME": f"{hooks}-home"}

    page = (REPOSITORY / "docs/ci.md").read_text().split("```yaml\n")[1].split("```")[0]
    documented = page.replace("URL_OF_THIS_REPOSITORY", str(hooks)).replace("COMMIT", "v1")

    def commit(hook, status):
        repository = {"repo": str(hooks), "rev": "v1", "hooks": [{"id": hook}]}
        pending.write(".pre-commit-config.yaml",
                      json.dumps({"repos": [repository]}) if hook else documented)
        pending.run("git", "add", ".")
        return pending.run(*git, "commit", "-qm", "work", status=status, **env).stderr

    pending.run("/usr/bin/pre-commit", "install", **env)
    assert "Passed" in commit(None, status=0)
    pending.write("sum.c", pending.read("sum.c") + "\n")
    assert "'accumulate' can be rewritten" in commit("hone-check", status=1)
    assert "files were modified" in commit("hone-rewrite", status=1)
    assert "Passed" in commit("hone-check", status=0)
    go_stale(pending)
    assert "is stale" in commit("hone-check", status=1)


def test_sarif_paths_start_at_the_top_of_the_checkout(project):
    project.add("solver/sum.c", sample("sum.c"))
    project.write("solver/.hone.yaml", "database: ..\n")
    log = json.loads(project.hone("check", "--format=sarif", "solver", status=1).stdout)
    (location,) = log["runs"][0]["results"][0]["locations"]
    assert location["physicalLocation"]["artifactLocation"]["uri"] == "solver/sum.c"
