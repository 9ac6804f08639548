"""After an edit, a rebuild without hone runs the edited code or stops."""

import re
import subprocess

import pytest

from project import COMPILERS, EMULATOR, needs_cuda, paths_taken, sample

BLOCK = re.compile(r"// hone: begin.*?// hone: end", re.S)
SWITCHES = ("-DHONE_ALWAYS", "-DHONE_TRACE")


def edited(text, old, new):
    """Edits the one place outside hone's blocks, as the author would."""
    blocks = [each.span() for each in BLOCK.finditer(text)]
    [start] = [each.start() for each in re.finditer(re.escape(old), text)
               if not any(begin <= each.start() < end for begin, end in blocks)]
    return text[:start] + new + text[start + len(old):]


def rewrite(project, name):
    flags = ["-fopenmp"] * ("omp" in sample(f"edits/{name}"))
    project.add(name, sample(f"edits/{name}"), *flags)
    project.hone("rewrite", "-i", "--all")
    return flags


def case(name, old, new, what):
    return pytest.param(name, old, new, id=f"{name}-{what}",
                        marks=[needs_cuda] * name.endswith(".cu"))


@pytest.mark.parametrize(
    "name, old, new",
    [
        case("function.c", "+ bias", "- bias", "body"),
        case("function.c", "int rows, int cols", "int cols, int rows", "order"),
        case("nest.c", "y[i] = 1", "y[i] = 2", "body"),
        case("nest.c", "float scale", "double scale", "type"),
        case("rows.c", "a[][m]", "a[][n]", "row-length"),
        case("region.c", "/ 3", "/ 5", "body"),
        case("region.c", "firstprivate(last", "lastprivate(last", "clause"),
        case("region.c", "+ (j)]", "+ (j) + 1]", "macro"),
        case("region.c", "float sum;", "double sum;", "type"),
        case("recursion.c", "2 * v", "3 * v", "body"),
        case("recursion.c", "n - margin", "n - 2 * margin", "helper"),
        case("recursion.c", "((i) + 1)", "((i) + 2)", "macro"),
        case("recursion.c", "int end_of(int n, int margin)", "int end_of(int margin, int n)",
             "helper-order"),
        case("defaults.cpp", "margin = 1", "margin = 3", "default"),
        case("mutual.c", "int i, int j", "int j, int i", "partner-order"),
        case("table.c", "int n, int k", "int k, int n", "order"),
        case("table.c", "return 1;", 'return printf("."), 1;', "effect"),
        case("statics.c", "i >= n", "i > n", "body"),
        case("statics.c", "  static int", "  v[10]++;\n  static int", "first-line"),
        case("mutual.c", "j * 3", "j * 4", "partner"),
        case("table.c", "return 1", "return 2", "body"),
        case("sweep.c", "a > b ? a : b", "a + b + 2 * (99 / a)", "helper"),
        case("member.cpp", "return edge", "return edge + 1", "body"),
        case("member.cpp", "::work(int n, int k)", "::work(int k, int n)", "order"),
        case("member.cpp", "long edge;\n  long", "long edge;\n  virtual long", "virtual"),
        case("kernel.cu", "+= Gain", "-= Gain", "body"),
        case("kernel.cu", "int rows, int cols", "int cols, int rows", "order"),
        case("kernel.cu", "Gain = 2", "Gain = 3", "default"),
        case("window.cu", "] + a[base + j + 1]", "] - a[base + j + 1]", "body"),
    ],
)
def test_an_edit_takes_effect(project, name, old, new):
    flags = rewrite(project, name)
    pristine, before = project.outside / name, project.read(name)
    pristine.write_text(edited(sample(f"edits/{name}"), old, new))
    for compiler in [EMULATOR] if name.endswith(".cu") else COMPILERS[name[name.index("."):]]:
        def run(source):
            project.build(source, *flags, *SWITCHES, compiler=compiler)
            return project.execute()

        project.write(name, before)
        unedited = run(name)
        assert "fast" in paths_taken(unedited)["work"]
        project.write(name, edited(before, old, new))
        assert run(name).stdout == run(pristine).stdout != unedited.stdout
    assert project.check("--stale-only", status=1)["work"].startswith("stale:")


@pytest.mark.parametrize(
    "name, old, new",
    [
        case("function.c", "int cols,", "long cols,", "type"),
        case("table.c", "long work", "double work", "result"),
        case("recursion.c", "int end_of", "char end_of", "helper-result"),
        case("unbraced.c", "  }\n", "  }\n  y[0]++;\n", "stray-statement"),
        case("region.c", "    last = i;", "#pragma omp critical\n    last = i;", "new-directive"),
        case("kernel.cu", "int cols,", "long cols,", "type"),
    ],
)
def test_an_edit_that_cannot_take_effect_stops_the_build(project, name, old, new):
    flags = rewrite(project, name)
    project.write(name, edited(project.read(name), old, new))
    for compiler in COMPILERS[name[name.index("."):]]:
        command = [compiler, "-O2", *flags, "-c", name, "-o", "/dev/null"]
        stopped = subprocess.run(command, cwd=project.root, capture_output=True, text=True)
        assert stopped.returncode
        assert re.search("hone rewrite -i|pragma|hone_agree|conflicting|while", stopped.stderr)
    project.hone("rewrite", "-i")
    project.build(name, "-c", *flags, compiler=compiler)


@pytest.mark.parametrize("compiler", COMPILERS[".c"])
def test_a_recursions_parameters_may_change_places(project, compiler):
    rewrite(project, "table.c")
    text = project.read("table.c")
    for old, new in [("int n, int k", "int k, int n"), ("(n - 1, k - 1)", "(k - 1, n - 1)"),
                     ("(n - 1, k)", "(k, n - 1)"), ("(16, 7)", "(7, 16)")]:
        text = edited(text, old, new)
    project.write("table.c", text)
    project.build("table.c", compiler=compiler)
    assert project.execute().stdout == "11440\n"


@pytest.mark.parametrize(
    "name, old, new",
    [("function.c", "+ bias", "- bias"), ("region.c", "/ 3", "/ 5"),
     ("nest.c", "+= a[", "-= a["), ("table.c", "return 1", "return 2")],
)
def test_a_patch_lands_in_the_original_or_nowhere(project, name, old, new):
    def git(*arguments):
        return project.run("git", "-c", "user.name=a", "-c", "user.email=a@example.org", *arguments)

    original = sample(f"edits/{name}")
    project.write(name, original)
    git("add", name)
    project.write(name, edited(original, old, new))
    patch = git("diff", "-U1").stdout
    flags = rewrite(project, name)
    before = project.read(name)
    project.run("git", "apply", stdin=patch)
    assert project.read(name) == edited(before, old, new)

    after = project.trace(name, *flags).stdout
    project.write(name, edited(original, old, new))
    assert project.trace(name, *flags).stdout == after


@pytest.mark.parametrize(
    "name, statement",
    [("function.c", "*y += v;"), ("nest.c", "y[i] *= scale;"), ("region.c", "last = i;"),
     ("recursion.c", "v[i] = 2 *"), ("statics.c", "i--;"), ("mutual.c", "v[i] += j * 3;"),
     ("member.cpp", "return edge;")],
)
def test_a_debugger_and_coverage_see_the_authors_text(project, name, statement):
    flags = rewrite(project, name)
    line = edited(project.read(name), statement, "\0").partition("\0")[0].count("\n") + 1
    # gcov has no counts for an OpenMP region, with or without hone.
    compiler = COMPILERS[name[name.index("."):]][0]
    project.run(compiler, "-O0", "--coverage", name, "-o", "p")
    project.run("./p")
    counts = project.run("gcov", "--stdout", *project.root.glob("*.gcda")).stdout
    assert re.search(rf"^ +[1-9]\d*\*?: +{line}:", counts, re.M), counts
    project.run(compiler, "-O0", "-g", "-foffload=disable", *flags, name, "-o", "p")
    session = project.run("gdb", "-q", "-batch", "-ex", f"break {name}:{line}", "-ex", "run", "./p")
    assert re.search(rf"Breakpoint 1(\.\d+)?, .* at {name}:{line}\b", session.stdout, re.S)


@pytest.mark.parametrize(
    "name, old, new",
    [
        case("recursion.c", "void work(", "#undef NEXT\n#define NEXT(i) ((i) + 2)\nvoid work(",
             "macro"),
        case("kernel.cu", "int main", "template <> __global__ void "
             "work<int, 2>(int, int, const int *, int *y) { *y = 7; }\nint main", "specialisation"),
    ],
)
def test_check_reports_an_edit_that_a_rebuild_would_miss(project, name, old, new):
    rewrite(project, name)
    project.hone("check", "--stale-only")
    project.write(name, edited(project.read(name), old, new))
    project.hone("check", "--stale-only", status=1)
