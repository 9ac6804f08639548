#include "analyze/Formats.h"

#include "ScratchFolder.h"

#include <nlohmann/json.hpp>

using namespace hone;
using Catch::Contains;
using llvm::StringRef;
using JSON = nlohmann::json;

namespace {

constexpr StringRef Source = "void f(float *a, float *b, int n) {\n"
                             "  for (int i = 0; i < n; i++) s += a[i];\n"
                             "  while (n--) a[n] = b[n]; // </script>\n"
                             "}\n";

/// A report on Source with one parallel and one serial loop.
class Reported {
protected:
  Reported() {
    Found.Loops = {{.Where = at("for"),
                    .Function = "f",
                    .AccessesArrays = true,
                    .Private = {"t"},
                    .Reductions = {{"s", "+", /*ReordersFloats=*/true}},
                    .Inductions = {{"i", 1}},
                    .Directive = "#pragma omp parallel for reduction(+:s)"},
                   {.Where = at("while"),
                    .Function = "f",
                    .Dependences = {{.Name = "a",
                                     .Earlier = {at("a[n]"), "a[]"},
                                     .Later = {at("b[n]"), "b[]"},
                                     .Alias = "b"}}}};
    AliasNode Arrays{AliasNode::Ordinary, {{"*a", 4, {at("a[i]")}}, {"b[]"}}};
    AliasNode Call{AliasNode::Unknown, {{"g()"}}, {Arrays}};
    Found.Functions = {{"f", at("f("), {AliasNode::Root, {}, {Call}}}};
  }

  Place at(StringRef Text) const { return {File, unsigned(Source.find(Text))}; }

  std::string print(decltype(printText) Print) {
    std::string Text;
    llvm::raw_string_ostream OS(Text);
    Sources Files;
    Print(OS, {Found, Errors, Folder.path(), Files});
    return Text;
  }

  JSON json() { return JSON::parse(print(printJSON)); }

  ScratchFolder Folder;
  std::string File = Folder.write("src/a.c", Source);
  Analysis Found;
  Problems Errors;
};

} // namespace

TEST_CASE_METHOD(Reported, "text gives each loop's verdict and its grounds") {
  std::string Text = print(printText);
  CHECK_THAT(Text, Contains("a.c:2:3: remark: loop in 'f' is parallel"));
  CHECK_THAT(Text, Contains("note: #pragma omp parallel for reduction(+:s)"));
  CHECK_THAT(Text, Contains("reducing 's' reorders floating-point operations"));
  CHECK_THAT(Text, Contains("a.c:3:3: remark: loop in 'f' is serial"));
  CHECK_THAT(Text, Contains("aliasing stands in the way: 'a' may overlap 'b'"));
  CHECK_THAT(Text, Contains("a.c:3:15: note: possible flow dependence on 'a' "
                            "if it overlaps 'b': from the write to 'a[]' here "
                            "to the read of 'b[]' at " +
                            File + ":3:22"));
}

TEST_CASE_METHOD(Reported, "text ends with a table by file") {
  Found.Loops.push_back({.Where = {Folder.write("b.c", "for(;;);")}});
  std::string Text = print(printText);
  CHECK_THAT(Text,
             Catch::Matches(R"([^]*\nfile +loops +arrays +calls +parallel)"
                            R"( +serial +alias-only +private .*\n)"
                            R"(.*/b\.c +1 +0 +0 +1 +0 +0 +0 +0 +0\n)"
                            R"(.*/a\.c +2 +1 +0 +1 +1 +1 +1 +1 +1\n)"
                            R"(total +3 +1 +0 +2 +1 +1 +1 +1 +1\n)"));
}

TEST_CASE_METHOD(Reported, "text shortens a long list of reasons") {
  Found.Loops[1].Obstacles.assign(9, {"io", at("b[n]"), "it prints"});
  std::string Text = print(printText);
  CHECK(StringRef(Text).count("it prints [io]") == 5);
  CHECK_THAT(Text, Contains("and 4 more obstacles"));
  CHECK_THAT(Text, !Contains("aliasing stands in the way"));
  CHECK(json()["loops"][1]["obstacles"].size() == 9);
}

TEST_CASE_METHOD(Reported, "JSON has the loops, relative to the root") {
  JSON Loops = json()["loops"];
  CHECK(Loops[0]["file"] == "src/a.c");
  CHECK(Loops[0]["line"] == 2);
  CHECK(Loops[0]["parallel"] == true);
  CHECK(Loops[0]["private"] == JSON{"t"});
  CHECK(Loops[0]["reduction"] ==
        R"([{"name": "s", "op": "+", "reorders_floats": true}])"_json);
  CHECK(Loops[0]["induction"] == R"([{"name": "i", "step": 1}])"_json);
  CHECK(Loops[1]["parallel"] == false);
  CHECK(Loops[1]["directive"].is_null());
  CHECK(Loops[1]["dependences"] == R"([{
    "name": "a", "kind": "flow", "distance": null, "certain": false,
    "alias": "b",
    "earlier": {"file": "src/a.c", "line": 3, "column": 15, "location": "a[]"},
    "later": {"file": "src/a.c", "line": 3, "column": 22, "location": "b[]"}
  }])"_json);
}

TEST_CASE_METHOD(Reported, "JSON has the alias trees") {
  CHECK(json()["functions"] == R"json([{
    "name": "f", "file": "src/a.c", "line": 1, "column": 6,
    "alias_tree": {"kind": "root", "locations": [], "children": [
      {"kind": "unknown",
       "locations": [{"name": "g()", "size": null, "accesses": []}],
       "children": [
         {"kind": "ordinary", "children": [], "locations": [
           {"name": "*a", "size": 4, "accesses": [{"line": 2, "column": 36}]},
           {"name": "b[]", "size": null, "accesses": []}]}]}]}}])json"_json);
}

TEST_CASE_METHOD(Reported, "JSON stays valid with bad bytes and lost files") {
  Errors.insert({{Folder.path("gone.c")}, "caf\xE9"});
  Found.Loops[0].Where = {Folder.path("gone.c"), 7};
  JSON Report = json();
  CHECK(Report["errors"] ==
        R"([{"file": "gone.c", "message": "caf\ufffd"}])"_json);
  CHECK_FALSE(Report["loops"][0].contains("line"));
}

TEST_CASE_METHOD(Reported, "lines may end in CR LF or CR") {
  Found.Loops[0].Where = {Folder.write("dos.c", "\r\n\r for(;;);"), 4};
  JSON Loop = json()["loops"][0];
  CHECK(Loop["line"] == 3);
  CHECK(Loop["column"] == 2);
}

TEST_CASE_METHOD(Reported, "dot draws unknown nodes dotted, and quotes names") {
  Found.Functions[0].Name = R"(operator""&\N)";
  CHECK_THAT(print(printDot), Contains(R"dot(
    label="operator\"\"&amp;\\N\nsrc/a.c:1:6";
    n0 [label="all memory\l"];
    n0 -> n1;
    n1 [label="g()\l", style=dotted];
    n1 -> n2 [style=dotted];
    n2 [label="*a (4 B)\lb[]\l"];
)dot"));
}

TEST_CASE_METHOD(Reported, "the page carries the report and the source") {
  std::string Page = print(printHTML);
  JSON Data = JSON::parse(StringRef(Page)
                              .split("type=\"application/json\">")
                              .second.split("</script>")
                              .first.str());
  CHECK(Data["report"] == json());
  CHECK(Data["sources"][0]["lines"][2] ==
        "  while (n--) a[n] = b[n]; // </script>");
}
