"""Checks the verdicts on each file of programs/loops, by its labels and by running it.

To add a test, add a program that prints its results exactly. Its first comment holds:

    // Why: what it tests
    // Flags: for the compiler, optional
    // Options: for hone, optional

A comment on a loop's line gives its verdict and traits that must be reported:

    // loop: parallel private(t,u) reduction(+:s) induction(k,3)
    // loop: serial flow(a,1) output(b) alias(p,q) obstacle(io)
    // loop: parallel directive(no)

The labels are model-labelled. Loops without one are still run under their directives.
"""

import itertools
import json
import re
import shlex
import shutil
from collections import defaultdict
from pathlib import Path

import pytest

from project import COMPILERS, PROGRAMS

FILES = sorted(path for path in (PROGRAMS / "loops").iterdir() if path.suffix in COMPILERS)
LLVM_LIBRARIES = Path(shutil.which("clang-22")).resolve().parents[1] / "lib"

# Neighbouring iterations go to different threads, also in a callee of a parallel loop.
SCHEDULE = "schedule(static, 1)"
THREADS = {
    "OMP_NUM_THREADS": "3",
    "OMP_MAX_ACTIVE_LEVELS": "3",
    "OMP_WAIT_POLICY": "passive",
    "TSAN_OPTIONS": "ignore_noninstrumented_modules=1 halt_on_error=1 allocator_may_return_null=1",
}


def header_of(text):
    header = {"Why": "", "Flags": "", "Options": ""}
    for line in itertools.takewhile(lambda line: line.startswith("//"), text.splitlines()):
        if field := re.fullmatch(r"// (\w+): (.*)", line):
            assert field[1] in header, f"unknown field {field[1]}"
            header[field[1]] += field[2] + " "
    assert header["Why"], "the program does not say why it exists"
    return header


def labels_in(text):
    """For each labelled line, the verdict and the traits, with one variable in each."""
    for number, line in enumerate(text.splitlines(), 1):
        if label := re.search(r"// loop: (\w+)(.*)", line):
            traits = {label[1]}
            for trait, argument in re.findall(r"(\w+)\(([^)]*)\)", label[2].replace(" ", "")):
                operator, colon, names = argument.partition(":")
                if trait != "reduction":
                    operator, colon, names = "", "", argument
                is_list = trait.endswith("private") or trait == "reduction"
                for name in names.split(",") if is_list else [names]:
                    traits.add(f"{trait}({operator}{colon}{name})")
            yield number, traits


def traits_of(loop):
    """All that a label may say about the loop."""
    traits = {"parallel" if loop["parallel"] else "serial"}
    traits.add("directive(yes)" if loop["directive"] else "directive(no)")
    for clause in ("private", "firstprivate", "lastprivate", "threadprivate"):
        traits |= {f"{clause}({name})" for name in loop[clause]}
    traits |= {f"reduction({each['op']}:{each['name']})" for each in loop["reduction"]}
    traits |= {f"obstacle({each['code']})" for each in loop["obstacles"]}
    for each in loop["induction"]:
        traits |= {f"induction({each['name']})", f"induction({each['name']},{each['step']})"}
    for each in loop["dependences"]:
        kind, name = each["kind"], each["name"]
        traits |= {f"{kind}({name})", f"{kind}({name},{each['distance']})"}
        if "alias" in each:
            traits |= {f"alias({name},{each['alias']})", f"alias({each['alias']},{name})"}
    return traits


def analyse(project, name, text):
    header = header_of(text)
    project.add(name, text, *shlex.split(header["Flags"]))
    done = project.hone("analyze", "--format", "json", *shlex.split(header["Options"]))
    return [loop for loop in json.loads(done.stdout)["loops"] if loop["file"] == name]


def turns_of(text, loops):
    """The loops with directives, in groups that can share a build.

    An inner directive would hide a clause that the outer one lacks, and `threadprivate`
    changes a variable for all other loops.
    """
    lines, turns = text.splitlines(), defaultdict(list)
    for loop in loops:
        is_in_macro = not re.match(r"for\b", lines[loop["line"] - 1][loop["column"] - 1:])
        if loop["directive"] and not is_in_macro:
            turns[f"line {loop['line']}" if loop["threadprivate"] else loop["depth"]].append(loop)
    return list(turns.values())


def with_directives(text, loops):
    """Every line keeps its number."""
    lines = text.splitlines()
    for loop in sorted(loops, key=lambda loop: -loop["column"]):
        line, column = lines[loop["line"] - 1], loop["column"] - 1
        pragma = f'_Pragma("{loop["directive"].removeprefix("#pragma ")} {SCHEDULE}") '
        lines[loop["line"] - 1] = line[:column] + pragma + line[column:]
    text = "\n".join(lines) + "\n"
    for name in {name for loop in loops for name in loop["threadprivate"]}:
        declaration = rf"^(?: *static |\w)[^(\n]*\b{name}\b[^;(]*;"
        pragma = rf'\g<0> _Pragma("omp threadprivate({name})")'
        text, count = re.subn(declaration, pragma, text, count=1, flags=re.MULTILINE)
        assert count, f"no declaration of {name}"
    return text


def builds_of(name):
    """GCC's shows that it takes the directives; Clang's finds races that spare the output."""
    gcc, clang = COMPILERS[Path(name).suffix]
    return {
        "gcc": [gcc, "-O1", "-fopenmp", "-foffload=disable"],
        "tsan": [clang, "-g1", "-fopenmp", "-fsanitize=thread", f"-Wl,-rpath,{LLVM_LIBRARIES}"],
    }


def output_of(project, name, text, build):
    source, program = project.outside / name, project.outside / "program"
    source.write_text(text)
    flags = shlex.split(header_of(text)["Flags"])
    project.run(*builds_of(name)[build], source, *flags, "-lm", "-o", program)
    return project.execute(**THREADS).stdout


def run_in_parallel(project, name, text, loops, builds=("gcc", "tsan")):
    expected = output_of(project, name, text, "gcc")
    assert expected, "the program prints nothing"
    for turn, build in itertools.product(turns_of(text, loops), builds):
        found = output_of(project, name, with_directives(text, turn), build)
        assert found == expected, f"another output ({build}): {[loop['line'] for loop in turn]}"


@pytest.mark.parametrize("path", FILES, ids=[path.name for path in FILES])
def test_program(project, path):
    text = path.read_text()
    loops, labels = analyse(project, path.name, text), dict(labels_in(text))
    assert labels, "no loop has a label"
    outermost = {loop["line"]: traits_of(loop) for loop in reversed(loops)}
    unmet = [
        f"{path.name}:{line} lacks {sorted(missing)}; it has {sorted(outermost.get(line, []))}"
        for line, wanted in labels.items()
        if (missing := wanted - outermost.get(line, set()))
    ]
    assert not unmet, "\n".join(unmet)
    run_in_parallel(project, path.name, text, loops)


CARRIED = """// Why: the first loop needs a clause, and the second cannot run in parallel.
#include <stdio.h>
int a[3000], t;
int main(void) {
  for (int i = 0; i < 3000; i++) { t = i % 7; a[i] = t * t; }
  for (int i = 1; i < 3000; i++) a[i] += a[i - 1];
  printf("%d\\n", a[2999]);
}
"""


@pytest.mark.parametrize(
    "number, build, complaint", [(0, "tsan", "data race"), (1, "gcc", "another output")]
)
def test_a_wrong_directive_is_noticed(project, number, build, complaint):
    loops = analyse(project, "carried.c", CARRIED)
    loops[number]["directive"] = "#pragma omp parallel for"
    with pytest.raises(AssertionError, match=complaint):
        run_in_parallel(project, "carried.c", CARRIED, loops, [build])
