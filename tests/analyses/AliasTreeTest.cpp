#include "hone/analyses/AliasTree.h"

#include "Parsed.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"

#include <catch2/catch.hpp>

using namespace hone;
using llvm::StringRef;

namespace {

using Flags = std::vector<std::string>;

/// Calls \p Use with the function `f` of \p Code, which is C by default.
void withFunction(StringRef Code, const Flags &Extra,
                  llvm::function_ref<void(Unit &, clang::FunctionDecl &)> Use) {
  unsigned Calls = 0;
  withUnit(Code, Extra, [&](Unit &U) {
    if (U.generateIR(/*Symbolic=*/false))
      for (clang::FunctionDecl *Function : U.functions())
        if (Function->getNameAsString() == "f" && ++Calls)
          Use(U, *Function);
  });
  REQUIRE(Calls == 1);
}

AliasNode treeOf(StringRef Code, const Flags &Extra = {}) {
  AliasNode Root;
  withFunction(Code, Extra, [&](Unit &U, clang::FunctionDecl &Function) {
    Root = aliasTreeOf(U, Function);
  });
  return Root;
}

/// Each child of \p Node as `{its names: its children}`, with `?` before an
/// unknown one.
std::string childrenOf(const AliasNode &Node) {
  std::vector<std::string> Children;
  for (const AliasNode &Child : Node.Children) {
    std::string &Text =
        Children.emplace_back(Child.Kind == AliasNode::Unknown ? "?{" : "{");
    llvm::ListSeparator Space(" ");
    for (const AliasNode::Entry &Entry : Child.Entries)
      Text += StringRef(Space).str() + Entry.Name;
    Text += Child.Children.empty() ? "}" : ": " + childrenOf(Child) + "}";
  }
  return llvm::join(Children, " ");
}

std::string tree(StringRef Code, const Flags &Extra = {}) {
  return childrenOf(treeOf(Code, Extra));
}

std::string withPoint(StringRef Code) {
  return tree("struct Point { int x, y; };" + Code.str());
}

} // namespace

// The next three cases follow section 4 of N. Kataev, "Application of the LLVM
// Compiler Infrastructure to the Program Analysis in SAPFOR".

TEST_CASE("a pointer with two restrict targets sits above both") {
  CHECK(withPoint(R"(
    void f(struct Point *restrict a, struct Point *restrict b) {
      struct Point *p = a;
      p->x = p->y = 1;
      p = b;
      p->x = p->y = 2;
    })") == "{a} {b} {p} ?{p->y p->x: {a[]} {b[]}}");
}

TEST_CASE("members are told apart, and lie in their structure") {
  CHECK(withPoint("void f(void) { struct Point s; s.x = 1; s.y = s.x; }") ==
        "{s: {s.x} {s.y}}");
  CHECK(withPoint("void f(struct Point *a) { a->x = 1; a->y = 2; }") ==
        "{a} {*a: {a->x} {a->y}}");
}

TEST_CASE("elements are one location unless the subscript is constant") {
  CHECK(tree("int a[9]; void f(int i, int j) { a[i] = a[j]; a[1] = a[2]; }") ==
        "{i} {j} {a[]: {a[2]} {a[1]}}");
}

TEST_CASE("parameters may overlap each other and globals, unless restrict") {
  CHECK(tree("int g; void f(int *a, int *b) { *a = 0; *b = 0; g = 0; }") ==
        "{a} {b} {*a *b g}");
  CHECK(tree("int g; void f(int *restrict a, int *b) { *a = 0; *b = g; }") ==
        "{a} {b} {*a} {g *b}");
  CHECK(tree("int g, h; void f(void) { g = h; }") == "{h} {g}");
}

TEST_CASE("types separate locations only where the compiler's do") {
  StringRef Code = "void f(int *a, float *b) { *a = 0; *b = 0; }";
  CHECK(tree(Code) == "{a} {b} {*a} {*b}");
  CHECK(tree(Code, {"-fno-strict-aliasing"}) == "{a} {b} {*a *b}");
  CHECK(tree("void f(int *a, char *b) { *a = 0; *b = 0; }") ==
        "{a} {b} {*a *b}");
  CHECK(tree("union U { int i; float r; };"
             "void f(union U *a, union U *b) { a->i = 0; b->r = 0; }") ==
        "{a} {b} {*a *b}");
  CHECK(withPoint("void f(struct Point *a, struct Point *b) {"
                  "  a->x = 0; a->y = 0; b->x = 0; b->y = 0; }") ==
        "{a} {b} {*a *b: {a->x b->x} {a->y b->y}}");
}

TEST_CASE("what is apart at each moment may still overlap over time") {
  CHECK(
      tree("void f(int *p, int *end) { for (; p < end; p++) p[0] = p[1]; }") ==
      "{p} {end} {p[]: {p[1] *p}}");
  CHECK(tree("void f(int **rows) { for (;; rows++) {"
             "  int *p = *rows; p[0] = p[1]; } }") ==
        "{rows} {*rows} {p} {p[]: {p[1] *p}}");
  CHECK(tree("void f(int *restrict a, int i) {"
             "  int *p = a + i, *q = p + 1; *p = *q; }") ==
        "{a} {i} {p} {q} {*q *p}");
}

TEST_CASE("subscripts that vary keep columns and members apart") {
  CHECK(tree("int m[9][2]; void f(int i, int j) { m[i][0] = m[j][1]; }") ==
        "{i} {j} {m: {m[][1]} {m[][0]}}");
  CHECK(tree("struct { int a[4], n; } s; void f(int i) { s.a[i] = s.n; }") ==
        "{i} {s: {s.n} {s.a[]}}");
  CHECK(tree("struct { int a[4], n; } s; void f(int i) {"
             "  int *end = &s.a[i]; end[-4] = s.a[0]; }") ==
        "{i} {end} {s.a[0] end[-4]}");
}

TEST_CASE("a local is private until its address escapes") {
  CHECK(tree("void f(void) { int x, *p = &x; *p = 1; x = 2; }") ==
        "{p} {*p x}");
  CHECK(tree("int *g; void f(void) { int a[2]; a[0] = *g; }") ==
        "{g} {*g} {a[0]}");
  CHECK(tree("int *g; void f(void) { int a[2]; g = a; a[0] = *g; }") ==
        "{g} {*g a[0]}");
}

TEST_CASE("an unknown call sits above all that has escaped") {
  CHECK(tree("int g, h; void use(int *);"
             "void f(void) { int kept[2], lent[2];"
             "  kept[0] = lent[0] = g + h; use(lent); use(0); }") ==
        "?{use(): {g} {h} {lent[0]}} {kept[0]}");
  CHECK(
      tree("int g; void a(void); void f(void (*b)(void)) { g++; a(); b(); }") ==
      "{b} ?{a() (*b)(): {g}}");
}

TEST_CASE("a known call touches only what it is given") {
  CHECK(tree("double g, sqrt(double); void f(void) { g = sqrt(g); }") == "{g}");
  CHECK(tree("int g, printf(const char *, ...); char text[4]; void f(void) {"
             "  text[0] = g; printf(\"%s\", text); }") ==
        "{g} ?{printf(): {text[0]}}");
}

TEST_CASE("a copy names its source and its destination") {
  CHECK(withPoint("struct Point g; void f(struct Point *p) {"
                  "  struct Point s = *p; g.x = s.x; }") ==
        "{p} {s: {s.x}} {*p g.x}");
}

TEST_CASE("memory without a name is still in the tree") {
  CHECK(tree("int a, b; void f(int c) { *(c ? &a : &b) = 0; }") ==
        "{c} ?{unnamed memory: {a} {b}}");
}

TEST_CASE("a reference stands for what it refers to") {
  CHECK(tree("int g; void f(int &r, float &s) { s = r + g; }", {"-xc++"}) ==
        "{r g} {s}");
}

TEST_CASE("a lambda's members take the names of what it captures") {
  CHECK(tree("void f(int x) { auto l = [x] { return x; }; }", {"-xc++"}) ==
        "{x} {l.x}");
}

TEST_CASE("locations know their size and their accesses") {
  StringRef Code = "short a[5]; void f(long i) { a[i] = 1; a[3] = 2; a[3]++; }";
  auto OffsetsOf = [](const AliasNode::Entry &Entry) {
    std::vector<size_t> Offsets;
    Offsets.reserve(Entry.Accesses.size());
    for (const Place &Each : Entry.Accesses)
      Offsets.push_back(Each.Offset);
    return Offsets;
  };
  AliasNode Root = treeOf(Code);
  REQUIRE(childrenOf(Root) == "{i} {a[]: {a[3]}}");
  const AliasNode::Entry &Counter = Root.Children[0].Entries[0],
                         &Any = Root.Children[1].Entries[0],
                         &Third = Root.Children[1].Children[0].Entries[0];
  CHECK(Counter.Size == 8U);
  CHECK(OffsetsOf(Counter) == std::vector{Code.find("i]")});
  CHECK_FALSE(Any.Size);
  CHECK(Third.Size == 2U);
  CHECK(OffsetsOf(Third) == std::vector{Code.find("= 2"), Code.find("++")});
}

TEST_CASE("building a tree leaves the IR as it was") {
  withFunction("int g(int *); int f(int *p, int n) { int s = 0;"
               "  while (n--) s += g(p++); return s; }",
               {}, [](Unit &U, clang::FunctionDecl &Function) {
                 const llvm::Module &Module = *U.generateIR(false);
                 std::string Before = llvm::formatv("{0}", Module);
                 aliasTreeOf(U, Function);
                 CHECK(llvm::formatv("{0}", Module).str() == Before);
                 CHECK_FALSE(llvm::verifyModule(Module));
               });
}

TEST_CASE("thousands of locations stay apart") {
  constexpr size_t Count = 5000;
  std::string Code = "void f(int *a, float *p) {";
  for (size_t I = 0; I < Count; ++I)
    Code += llvm::formatv("a[{0}] = 0; *p++ = 0;\n", I);
  AliasNode Root = treeOf(Code + "}");
  REQUIRE(Root.Children.size() == 4);
  CHECK(Root.Children[2].Children.size() == Count);
}
