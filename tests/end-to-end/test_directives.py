"""A directive that Clang rejects costs its function, and the runtimes' headers are found."""

import json

import pytest
from project import verdicts

FLAGS = ("-fopenacc", "-fopenmp")
REJECTED = "declined:rejected-directive"
REGION = "declined:parallel-region"
LOOP = "for (int i = 0; i < n; i++) *out += in[i];"


def function(name, directive="", loop=LOOP):
    return f"void {name}(int n, const int *in, int *out) {{\n{directive}\n  {loop}\n}}\n"


def report_on(project, source, name="a.c"):
    project.add(name, source, *FLAGS)
    done = project.hone("check", "--all", "--only", "restrict", "--format", "json", status=1)
    assert "error" not in done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("name", ["a.c", "a.cpp"])
@pytest.mark.parametrize(
    "directive, loop",
    [
        ("#pragma acc parallel loop gang[1]", LOOP),
        ("#pragma acc region", LOOP),
        ("#pragma acc for", LOOP),
        ("#pragma acc parallel loop \\\n  /* two\n  lines */ copy(absent)", LOOP),
        ("#pragma acc parallel loop __vendor(2)", LOOP),
        ('_Pragma("acc region")', LOOP),
        ("#pragma omp for", "for (int i = 1; i < n; i *= 2) *out += in[i];"),
        ("#pragma omp parallel", "{ *out += *in; if (n) return; }"),
        ("#pragma omp simd unknown(2) safelen(4)", LOOP),
        ("#pragma omp sections shared(n)", "{\n#pragma omp section\n" + LOOP + "\n}"),
    ],
)
def test_a_rejected_directive_costs_its_function(project, name, directive, loop):
    source = (
        function("before", "#pragma acc parallel loop")
        + function("bad", directive, loop)
        + function("after", "#pragma omp parallel for")
        + function("plain")
    )
    assert verdicts(report_on(project, source, name)) == {
        "before": REGION,
        "bad": REJECTED,
        "after": REGION,
        "plain": "rewritten",
    }


def test_the_other_functions_are_rewritten(project):
    bad = function("bad", "#pragma acc region")
    project.add("a.c", bad + function("plain"), *FLAGS)
    project.hone("rewrite", "-i", "--all")
    assert bad in project.read("a.c")
    assert project.check("--all") == {"bad": REJECTED, "plain": "current"}


def test_the_reason_names_the_directive_and_quotes_clang(project):
    source = function("bad", "#pragma acc data copy(n)\n#pragma acc region") + function("plain")
    reason = report_on(project, source)["candidates"][0]["reason"]
    assert "invalid OpenACC directive 'region'" in reason["message"]
    assert reason["line"] == 3


def test_more_rejections_than_the_error_limit(project):
    names = [f"bad{number}" for number in range(30)]
    source = "".join(function(name, "#pragma acc region") for name in names)
    source += function("good", "#pragma acc kernels") + function("plain")
    expected = dict.fromkeys(names, REJECTED) | {"good": REGION, "plain": "rewritten"}
    assert verdicts(report_on(project, source)) == expected


def test_a_macro_costs_each_function_that_uses_it(project):
    source = '#define OFFLOAD _Pragma("acc region")\n'
    source += function("one", "OFFLOAD") + function("plain") + function("two", "OFFLOAD")
    expected = {"one": REJECTED, "plain": "rewritten", "two": REJECTED}
    assert verdicts(report_on(project, source)) == expected


def test_a_directive_in_an_included_body(project):
    project.write("loop.inc", f"#pragma acc region\n{LOOP}\n")
    source = function("bad", '#include "loop.inc"', "") + function("plain")
    assert verdicts(report_on(project, source)) == {"bad": REJECTED, "plain": "rewritten"}


def test_a_directive_that_fails_on_instantiation(project):
    source = "template <int Depth>\n" + function("bad", "#pragma omp simd collapse(Depth)")
    source += function("plain") + "void use(int *p) { bad<2>(1, p, p + 1); }\n"
    found = verdicts(report_on(project, source, "a.cpp"))
    assert (found["bad"], found["plain"]) == (REJECTED, "rewritten")


def test_old_clause_names_are_accepted(project):
    source = function("old", "#pragma acc kernels pcopy(out[0:1]) present_or_copyin(in[0:n])")
    found = verdicts(report_on(project, source + function("plain")))
    assert found == {"old": REGION, "plain": "rewritten"}


def test_a_directive_outside_functions_costs_later_ones_with_directives(project):
    source = (
        function("before", "#pragma acc kernels")
        + "int table[4];\n#pragma acc declare mirror(table)\n"
        + function("plain")
        + function("after", "#pragma acc kernels")
    )
    expected = {"before": REGION, "plain": "rewritten", "after": REJECTED}
    assert verdicts(report_on(project, source)) == expected


def test_a_rejected_routine_costs_the_function_that_it_declares(project):
    source = "#pragma acc routine unknown\n" + function("routine_") + function("plain")
    assert verdicts(report_on(project, source)) == {"routine_": REJECTED, "plain": "rewritten"}


def test_a_true_error_stays_an_error(project):
    source = function("bad", "#pragma acc region", LOOP.replace("in[i]", "absent"))
    project.add("a.c", source, *FLAGS)
    said = project.hone("check", status=2).stderr
    assert "undeclared identifier 'absent'" in said
    assert "OpenACC" not in said


@pytest.mark.parametrize("name", ["a.c", "a.cpp"])
def test_the_runtime_headers_are_found(project, name):
    source = """#include <omp.h>
#include <openacc.h>
int devices(void) {
  acc_device_t kind = acc_get_device_type();
  acc_wait_device(acc_async_noval, 0);
  return acc_get_num_devices(kind) + (kind == acc_device_nvidia) + omp_get_num_devices();
}
"""
    assert verdicts(report_on(project, source + function("plain"), name)) == {"plain": "rewritten"}


def test_another_openacc_header_comes_first(project):
    project.write("vendor/openacc.h", "typedef int vendor_type;\n")
    source = "#include <openacc.h>\nvendor_type value;\n" + function("plain")
    project.add("a.c", source, "-idirafter", "vendor", *FLAGS)
    assert project.check("--all", status=1) == {"plain": "rewritten"}


def test_c_that_gcc_only_warns_about(project):
    source = "old(void) { int *p = undeclared(); float *q = p; return q; }\n" + function("plain")
    assert verdicts(report_on(project, source)) == {"plain": "rewritten"}
    project.build("a.c", "-c")
