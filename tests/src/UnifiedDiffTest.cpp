#include "edit/UnifiedDiff.h"

#include "ScratchFolder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

#include <catch2/catch.hpp>

#include <random>

using namespace hone;
using namespace std::string_literals;
using llvm::StringRef;

namespace {

using Strings = std::vector<std::string>;
constexpr std::nullopt_t Absent = std::nullopt;

struct Case {
  std::string Name;
  std::optional<std::string> Before, After;
};

/// Applies the diffs of all \p Cases, as one patch, with git and with patch.
void checkApplies(const std::vector<Case> &Cases) {
  std::string Patch;
  for (const Case &File : Cases)
    Patch += unifiedDiff(File.Name, File.Before, File.After);

  for (StringRef Tool : {"git", "patch"}) {
    ScratchFolder Folder, Outside;
    for (const Case &File : Cases)
      if (File.Before)
        Folder.write(File.Name, *File.Before);

    std::vector<StringRef> Arguments{Tool, "-C", Folder.path(), "apply"};
    if (Tool == "patch")
      Arguments = {Tool, "-d", Folder.path(), "-p1", "--force", "--fuzz=0"};
    // Neither the user's settings nor an enclosing repository may play a part.
    std::vector<StringRef> Environment{"GIT_CONFIG_NOSYSTEM=1", "GIT_DIR=none"};
    std::string Input = Outside.write("patch", Patch),
                Log = Outside.path("log");
    auto Program = llvm::sys::findProgramByName(Tool);
    INFO(Tool.str());
    REQUIRE(Program);
    int Status = llvm::sys::ExecuteAndWait(*Program, Arguments, Environment,
                                           {Input, Log, Log});
    std::string Output = Outside.read("log").value_or("");
    INFO(Output);
    REQUIRE(Status == 0);
    CHECK(Output.find("offset") == std::string::npos);
    for (const Case &File : Cases) {
      INFO(File.Name);
      CHECK(Folder.read(File.Name) == File.After);
    }
  }
}

/// Each run of lines that a diff adds, and "-" for each line that it removes.
Strings blocks(StringRef Before, StringRef After) {
  std::string Diff = unifiedDiff("f", Before, After);
  Strings Blocks;
  bool Adding = false;
  for (StringRef Line :
       llvm::split(StringRef(Diff).split("@@\n").second, '\n')) {
    if (Line.starts_with("-"))
      Blocks.emplace_back("-");
    if (Line.starts_with("+")) {
      if (!Adding)
        Blocks.emplace_back();
      Blocks.back() += Line.drop_front().str() + "\n";
    }
    Adding = Line.starts_with("+");
  }
  return Blocks;
}

std::string numberedLines(int First, int Last) {
  std::string Text;
  for (int I = First; I <= Last; ++I)
    Text += std::to_string(I) + "\n";
  return Text;
}

} // namespace

TEST_CASE("a diff of equal texts is empty") {
  CHECK(unifiedDiff("f", "x\n", "x\n").empty());
  CHECK(unifiedDiff("f", "", "").empty());
  CHECK(unifiedDiff("f", Absent, Absent).empty());
}

TEST_CASE("a diff has git's form") {
  CHECK(unifiedDiff("src/f.c", numberedLines(1, 9),
                    numberedLines(1, 4) + "five\n" + numberedLines(6, 9)) ==
        "diff --git a/src/f.c b/src/f.c\n--- a/src/f.c\n+++ b/src/f.c\n"
        "@@ -2,7 +2,7 @@\n 2\n 3\n 4\n-5\n+five\n 6\n 7\n 8\n");
  CHECK(unifiedDiff("f", Absent, "x") ==
        "diff --git a/f b/f\nnew file mode 100644\n--- /dev/null\n+++ b/f\n"
        "@@ -0,0 +1 @@\n+x\n\\ No newline at end of file\n");
  CHECK(unifiedDiff("f", "x\n", Absent) ==
        "diff --git a/f b/f\ndeleted file mode 100644\n--- a/f\n+++ /dev/null\n"
        "@@ -1 +0,0 @@\n-x\n");
}

TEST_CASE("a diff joins hunks whose contexts touch") {
  auto Hunks = [](int Between) {
    std::string Same = numberedLines(1, Between);
    return StringRef(unifiedDiff("f", Same, "a\n" + Same + "b\n"))
        .count("@@ -");
  };
  CHECK(Hunks(6) == 1);
  CHECK(Hunks(7) == 2);
}

TEST_CASE("a diff shows a clone as one insertion") {
  auto Function = [](const std::string &Name, const std::string &Top = "") {
    return "// Scales.\ntemplate <class T>\nvoid " + Name + "(T *y) {\n" + Top +
           "  for (int i = 0; i < 9; ++i) {\n    y[i] *= 2;\n  }\n\n"
           "  done();\n}\n\n";
  };
  std::string F = Function("f"), G = Function("g"), Clone = Function("f_fast");
  std::string Include = "#include \"guard.h\"\n", Dispatch = "  dispatch();\n";

  CHECK(blocks(F + G, Clone + F + G) == Strings{Clone});
  CHECK(blocks(F + G, F + Clone + G) == Strings{Clone});
  CHECK(blocks(F + G, G) == Strings(StringRef(F).count('\n'), "-"));
  CHECK(blocks(G + F + "f();\n", Include + G + F + Clone + "pick();\n") ==
        Strings{Include, "-", Clone + "pick();\n"});
  CHECK(blocks(G + F, Include + G + Clone + Function("f", Dispatch)) ==
        Strings{Include, Clone, Dispatch});

  std::string Marked = "// begin\n" + Clone + "// end\n";
  CHECK(blocks(F + G, Function("f", Dispatch) + Marked + G) ==
        Strings{Dispatch, Marked});
}

TEST_CASE("diffs of unusual texts apply") {
  std::vector<std::optional<std::string>> Texts{
      Absent,
      "",
      "\n",
      "a",
      "a\n",
      "a\nb",
      "a\r\nb\r\n",
      "a\r\nc\r\nb",
      "a\rb\r",
      "\uFEFFa\nb\n",
      "caf\xE9\n\xFF",
      "a\n\0b\n"s,
      "-- a/x\n++ b/x\n@@ -1 +1 @@\n\\ x\n"};
  std::vector<Case> Cases;
  for (const auto &Before : Texts)
    for (const auto &After : Texts)
      Cases.push_back({std::to_string(Cases.size()), Before, After});
  checkApplies(Cases);
}

TEST_CASE("diffs of files with unusual names apply") {
  std::vector<Case> Cases;
  for (std::string Name : {"a b.c", "dir b/x.c", "end ", "caf\xC3\xA9", "\xFF",
                           "q\"\\", "tab\t", "line\n", "-x"}) {
    Cases.push_back({"edited/" + Name, "a\n", "b\n"});
    Cases.push_back({"created/" + Name, Absent, "b\n"});
    Cases.push_back({"empty/" + Name, Absent, ""});
    Cases.push_back({"removed/" + Name, "a\n", Absent});
  }
  checkApplies(Cases);
}

TEST_CASE("diffs of random edits apply") {
  std::mt19937 Random(GENERATE(1, 2, 3));
  std::vector<Case> Cases;
  while (Cases.size() < 200) {
    unsigned Kinds = 1 + Random() % (Random() % 2 ? 4 : 60);
    auto RandomLines = [&](size_t Count) {
      Strings Lines(Count);
      for (std::string &Line : Lines)
        Line = std::string(Random() % Kinds, 'x') +
               (Random() % 20 ? "\n" : "\r\n");
      return Lines;
    };
    auto Join = [&](const Strings &Lines) {
      std::string Text = llvm::join(Lines, "");
      return Text.substr(0, Text.size() - (Random() % 4 == 0));
    };

    Strings Old = RandomLines(Random() % 80), New = Old;
    for (unsigned Edits = Random() % 8; Edits > 0; --Edits) {
      size_t At = Random() % (New.size() + 1);
      size_t Size = std::min<size_t>(Random() % 10, New.size() - At);
      Strings Block(New.begin() + At, New.begin() + At + Size);
      if (Random() % 2)
        New.erase(New.begin() + At, New.begin() + At + Size);
      if (Random() % 2)
        Block = RandomLines(Random() % 4);
      New.insert(New.begin() + Random() % (New.size() + 1), Block.begin(),
                 Block.end());
    }
    Cases.push_back({std::to_string(Cases.size()), Join(Old), Join(New)});
  }
  checkApplies(Cases);
}

TEST_CASE("diffs of large files apply") {
  constexpr int Size = 100'000;
  std::mt19937 Random(GENERATE(1));
  auto Noise = [&] {
    std::string Text;
    for (int I = 0; I < Size; ++I)
      Text += Random() % 2 ? "0\n" : "1\n";
    return Text;
  };
  std::string Lines = numberedLines(1, Size);
  CHECK(blocks(Lines, "a\n" + Lines + "b\n") == Strings{"a\n", "b\n"});
  checkApplies({{"unrelated", Lines, numberedLines(Size + 1, 2 * Size)},
                {"noise", Noise(), Noise()}});
}

TEST_CASE("a coloured diff tells headers from lines that look like them") {
  std::string Diff = unifiedDiff("f", "a\n-- x\r\n", "a\n++ y\n");
  std::string Coloured = "\033[1mdiff --git a/f b/f\033[m\n"
                         "\033[1m--- a/f\033[m\n"
                         "\033[1m+++ b/f\033[m\n"
                         "\033[36m@@ -1,2 +1,2 @@\033[m\n"
                         " a\n"
                         "\033[31m--- x\033[m\r\n"
                         "\033[32m+++ y\033[m\n";
  CHECK(colourDiff(Diff + Diff) == Coloured + Coloured);
  CHECK(colourDiff("").empty());
}
