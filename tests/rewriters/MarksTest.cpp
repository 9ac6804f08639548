#include "hone/rewriters/Marks.h"

#include <catch2/catch.hpp>

using namespace hone;
using Catch::Contains;
using llvm::StringRef;

namespace {

const BlockHeader Header{"restrict", "f", "f_guard", "0123456789", {"--all"}};
const std::string Body = "void f_restrict(int *p) {\n  *p = 1; // One.\n}";
const std::string Statement =
    "if (HONE_CHOOSE(\"f\", f_guard(p))) { f_restrict(p); return; }";

std::string replaced(std::string Text, StringRef Old, StringRef New) {
  size_t At = Text.find(Old);
  REQUIRE(At != std::string::npos);
  return Text.replace(At, Old.size(), New);
}

std::string withBlock() {
  return applyEdits("int a;\n",
                    {markBlock(Header, Body, {Gap::LineEnd, 6}, "\n")});
}

/// As format 1 has it.
std::string withDispatch() {
  return "{\n  /*hone:da05*/\n  " + Statement + "\n}";
}

/// Checks that \p Text is \p Original with one mark, which can be put back.
Mark onlyMarkOf(const std::string &Text, const std::string &Original) {
  CAPTURE(Text);
  MarkedText Read = readMarks(Text);
  CHECK(Read.Errors.empty());
  CHECK(Read.Original == Original);
  REQUIRE(Read.Marks.size() == 1);
  CHECK(applyEdits(Read.Original, Read.Marks.front().Redo) == Text);
  return Read.Marks.front();
}

std::string errorIn(const std::string &Text) {
  MarkedText Read = readMarks(Text);
  return Read.Errors.empty() ? "" : Read.Errors.front().second;
}

/// A file, and a gap in it where the pattern has a '$'.
struct Spot {
  std::string Original, LineEnd;
  Gap At;

  Spot(Gap::GapKind Kind, StringRef Pattern, StringRef End, StringRef Indent)
      : LineEnd(End), At{Kind, 0, Indent.str()} {
    for (char C : Pattern)
      if (C == '$')
        At.Offset = Original.size();
      else
        Original += C == '\n' ? LineEnd : std::string(1, C);
  }
};

} // namespace

TEST_CASE("a block is read back and removed without a trace") {
  auto [Kind, Pattern] = GENERATE(table<Gap::GapKind, const char *>({
      {Gap::Top, "$"},
      {Gap::Top, "$int a;\n"},
      {Gap::Top, "$\n\n  int a;"},
      {Gap::Top, "\xEF\xBB\xBF$int a;"},
      {Gap::LineEnd, "int a;$"},
      {Gap::LineEnd, "int a; \t$\n\n\nint b;\n"},
      {Gap::LineEnd, "int a; // Note.$\nint b;"},
      {Gap::LineEnd, "#include <a.h>$\nint b;"},
      {Gap::Split, "int a;$ int b;\n"},
      {Gap::Split, "namespace n {$}"},
      {Gap::Split, "void f()${}"},
      {Gap::Space, "void f()$ {}"},
  }));
  Spot Where(Kind, Pattern, GENERATE("\n", "\r\n"), GENERATE("", "\t"));
  Mark Found =
      onlyMarkOf(applyEdits(Where.Original,
                            {markBlock(Header, Body, Where.At, Where.LineEnd,
                                       GENERATE(false, true))}),
                 Where.Original);
  CHECK(Found.Kind == Mark::Block);
  CHECK_FALSE(Found.Edited);
  CHECK(Found.offset() == Where.At.Offset);
  CHECK(Found.Header.Rewrite == Header.Rewrite);
  CHECK(Found.Header.Name == Header.Name);
  CHECK(Found.Header.Entry == Header.Entry);
  CHECK(Found.Header.Fingerprint == Header.Fingerprint);
  CHECK(Found.Header.Options == Header.Options);
  CHECK_THAT(Found.Body, Contains("// One." + Where.LineEnd + "}"));
}

TEST_CASE("a respelled pragma comes back byte for byte") {
  std::string Line = GENERATE(
      "#pragma omp for", "  #  pragma\tomp for", "#pragma  omp for // A.",
      "#pragma omp for \\\n  private(a) /* B. */", "#pragma message(\")\")");
  std::string Original = "int a;\n" + Line + "\nfor (;;);\n";
  std::vector<RawToken> Tokens = tokenise(Original, Comments::Drop);
  llvm::erase_if(Tokens,
                 [](const RawToken &Each) { return !Each.InDirective; });
  std::vector<Edit> Edits = respellPragma(Original, Tokens);
  Edits.push_back(markBlock(Header, Body, {Gap::LineEnd, 6}, "\n"));
  std::string Text = applyEdits(Original, Edits);
  CHECK_THAT(Text, !Contains("#"));
  CHECK(readMarks(Text).Original == Original);
}

TEST_CASE("a pragma that a formatter has moved becomes one directive") {
  MarkedText Read =
      readMarks(withBlock() + "f(); HONE_PRAGMA(omp for\n  nowait) for (;;);");
  CHECK(Read.Original ==
        "int a;\nf(); \n#pragma omp for \\\n  nowait\n for (;;);");
}

TEST_CASE("a marked launch turns back into chevrons") {
  auto [Text, Original] = GENERATE(table<const char *, const char *>({
      {"/*hone*/ k_launch(g, b)(p);", "k<<<g, b>>>(p);"},
      {"/*hone*/ k_launch2(f(g), (b)) (p);", "k<<<f(g), (b)>>> (p);"},
      {"/*hone*/\n::n::k_launch<sizeof(T)>(g, b)();",
       "::n::k<sizeof(T)><<<g, b>>>();"},
  }));
  Mark Found = onlyMarkOf(Text, Original);
  CHECK(Found.Kind == Mark::Launch);
  CHECK(Found.Header.Name == "k");
}

// Blocks in users' files must stay readable, so this text may never change.
TEST_CASE("format 2 is stable") {
  CHECK(digestOf("abc") == "ba7816bf8f");
  CHECK(withBlock() ==
        "int a;\n\n// hone: begin restrict f --all\n"
        "// format=2 entry=f_guard source=0123456789 text=a940a07b3e\n" +
            Body + "\n// hone: end\n");
}

TEST_CASE("format 1 is read, as outdated") {
  Mark Block = onlyMarkOf(
      "int a;\n\n// hone: begin restrict f --all\n"
      "// format=1 entry=f_guard source=0123456789 text=1604dfc991\n" +
          Body + "\n// hone: end\n",
      "int a;\n");
  Mark Dispatch = onlyMarkOf(withDispatch(), "{\n}");
  for (const Mark &Each : {Block, Dispatch}) {
    CHECK(Each.IsOutdated);
    CHECK_FALSE(Each.Edited);
    CHECK(Each.Header.Name == "f");
    CHECK(Each.Header.Entry == "f_guard");
  }
  CHECK_FALSE(onlyMarkOf(withBlock(), "int a;\n").IsOutdated);
}

TEST_CASE("adjacent blocks are told apart") {
  Edit Block = markBlock(Header, Body, {Gap::LineEnd, 6}, "\n");
  std::string Text = applyEdits("int a;\nint b;", {Block, Block});
  MarkedText Read = readMarks(Text);
  CHECK(Read.Marks.size() == 2);
  CHECK(Read.Original == "int a;\nint b;");
  CHECK(Read.fileOffsetOf(4) == Text.find("a;"));
  CHECK(Read.fileOffsetOf(11) == Text.find("b;"));
}

TEST_CASE("formatting is no edit, and any other change is one") {
  auto [Old, New, IsEdit] = GENERATE(table<const char *, const char *, bool>({
      {"*p = 1;", "* p=\n\t1 ;", false},
      {" source=", "\n//   source=", false},
      {"*p = 1;", "*p = 2;", true},
      {"One.", "Two.", true},
      {" --all", "", true},
      {"source=0", "source=1", true},
      {"hone: end", "hone: end of my patience", true},
  }));
  CHECK(onlyMarkOf(replaced(withBlock(), Old, New), "int a;\n").Edited ==
        IsEdit);
}

TEST_CASE("a changed dispatch counts as edited") {
  CHECK_FALSE(
      onlyMarkOf(replaced(withDispatch(), "{ f_", "\n{\nf_"), "{\n}").Edited);
  CHECK(onlyMarkOf(replaced(withDispatch(), "return;", ""), "{\n}").Edited);
  MarkedText Read = readMarks(replaced(withDispatch(), "; }", "; } else g();"));
  REQUIRE(Read.Marks.size() == 1);
  CHECK(Read.Marks.front().Edited);
}

TEST_CASE("damaged markers are errors") {
  std::string Unclosed = replaced(withBlock(), "// hone: end", "");
  CHECK_THAT(errorIn(Unclosed), Contains("has no 'hone: end'"));
  CHECK_THAT(errorIn(Unclosed + withBlock()), Contains("has no 'hone: end'"));
  CHECK_THAT(errorIn(replaced(withBlock(), "hone: begin", "")),
             Contains("has no 'hone: begin'"));
  CHECK_THAT(errorIn(replaced(withBlock(), "format=2", "")),
             Contains("header is damaged"));
  CHECK_THAT(errorIn(replaced(withBlock(), "format=2", "format=3")),
             Contains("needs a newer hone"));
  CHECK_THAT(errorIn("/*hone*/ k<<<g, b>>>(p);"), Contains("no launch"));
  CHECK_THAT(errorIn("/*hone*/ k_launch(g); f(a)(b);"), Contains("no launch"));
  CHECK_THAT(errorIn("/*hone:1a2b*/ g();"), Contains("no dispatch"));
  CHECK_FALSE(readMarks("/*hone*/ /*hone*/ k_launch(g, b)(p);").Errors.empty());
}

TEST_CASE("a truncated mark is never taken for an intact one") {
  std::string Text =
      GENERATE(replaced(withBlock(), "end\n", "end"),
               replaced(withDispatch(), "\n}", ""), "/*hone*/ k_launch(g, b)(");
  REQUIRE(readMarks(Text).Marks.size() == 1);
  for (size_t Length = 0; Length < Text.size(); ++Length) {
    CAPTURE(Text.substr(0, Length));
    CHECK(readMarks(Text.substr(0, Length)).Marks.empty());
  }
}

TEST_CASE("text that only resembles a marker is the author's") {
  std::string Text =
      GENERATE("// phone: begin\n", "// hone: beginners\n", "/* hone: end */",
               "s = \"/*hone*/ k\";", "s = R\"(\n// hone: end\n)\";");
  MarkedText Read = readMarks(Text);
  CHECK(Read.Original == Text);
  CHECK(Read.Marks.empty());
  CHECK(Read.Errors.empty());
}
