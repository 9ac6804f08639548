#include "report/Diagnostics.h"

#include <catch2/catch.hpp>

using namespace hone;
using namespace std::string_literals;
using llvm::StringRef;

namespace {

const std::string ByteOrderMark = "\xEF\xBB\xBF";

std::string position(StringRef Text, size_t Offset) {
  auto [Line, Column] = lineColumnOf(Text, Offset);
  return std::to_string(Line) + ":" + std::to_string(Column);
}

std::string print(Severity Level, StringRef Code, StringRef Text, size_t Offset,
                  bool Colours = false) {
  std::string Printed;
  llvm::raw_string_ostream OS(Printed);
  OS.enable_colors(Colours);
  printDiagnostic(OS, Level, "message", Code, "f.c", Text, Offset);
  return Printed;
}

/// What is printed below the message, for the place that a '$' marks.
std::string snippet(std::string Text) {
  size_t Offset = Text.find('$');
  Text.erase(Offset, 1);
  return StringRef(print(Severity::Note, "", Text, Offset))
      .split('\n')
      .second.str();
}

/// The snippet of a first line that reads \p Shown.
std::string shown(const std::string &Shown, size_t CaretIndent) {
  return "    1 | " + Shown + "\n      | " + std::string(CaretIndent, ' ') +
         "^\n";
}

} // namespace

TEST_CASE("lines and columns count from one, in bytes") {
  CHECK(position("", 0) == "1:1");
  CHECK(position("ab\ncd", 2) == "1:3");
  CHECK(position("ab\ncd", 3) == "2:1");
  CHECK(position("ab\n", 3) == "2:1");
  CHECK(position("ab\ncd", 99) == "2:3");
  CHECK(position("\t\xC3\xA9x", 3) == "1:4");
  CHECK(position("a\r\nb", 2) == "1:2");
  CHECK(position("a\r\nb\rc", 5) == "3:1");
  CHECK(position(ByteOrderMark + "ab", 0) == "1:1");
  CHECK(position(ByteOrderMark + "ab", 4) == "1:2");
}

TEST_CASE("a diagnostic looks like Clang's") {
  CHECK(print(Severity::Remark, "code", "int a;\nint b;\n", 11) ==
        "f.c:2:5: remark: message [code]\n"
        "    2 | int b;\n"
        "      |     ^\n");
  CHECK(print(Severity::Warning, "", "", 0) == "f.c:1:1: warning: message\n");
  CHECK(snippet(std::string(123455, '\n') + "$x") == " 123456 | x\n"
                                                     "        | ^\n");
}

TEST_CASE("a diagnostic has Clang's colours") {
  auto Coloured = [](Severity Level) { return print(Level, "", "x", 0, true); };
  CHECK_THAT(Coloured(Severity::Error),
             Catch::StartsWith("\033[1mf.c:1:1: \033[0;1;31merror: \033[0m"
                               "\033[1mmessage\033[0m\n") &&
                 Catch::EndsWith("\033[0;1;32m^\033[0m\n"));
  CHECK_THAT(Coloured(Severity::Warning), Catch::Contains("35mwarning: "));
  CHECK_THAT(Coloured(Severity::Remark), Catch::Contains("34mremark: "));
  CHECK_THAT(Coloured(Severity::Note),
             Catch::Contains("36mnote: \033[0mmessage"));
}

TEST_CASE("the caret stays under its character") {
  CHECK(snippet("\ta\t$b") == shown("        a       b", 16));
  CHECK(snippet("a$\tb") == shown("a       b", 1));
  CHECK(snippet("a $b\r\nc") == shown("a b", 2));
  CHECK(snippet("ab$\r\n") == shown("ab", 2));
  CHECK(snippet("$\nx") == shown("", 0));
  CHECK(snippet(ByteOrderMark + "a$b") == shown("ab", 1));
  CHECK(snippet("\u65E5\u672C$x") == shown("\u65E5\u672Cx", 4));
  CHECK(snippet("e\u0301$x") == shown("e\u0301x", 1));
  CHECK(snippet("a\xC3$\xA9") == shown("a\xC3\xA9", 1));
  CHECK(snippet("\xFF\xE6\x97$x\xC3") == shown("<FF><E6><97>x<C3>", 12));
}

TEST_CASE("control characters do not reach the terminal") {
  CHECK(snippet("\033[2J$x\0\x7F"s) ==
        shown("<U+001B>[2Jx<U+0000><U+007F>", 11));
  CHECK(snippet("\u009B\u202E\u202C$x") ==
        shown("<U+009B><U+202E><U+202C>x", 24));

  std::string Printed;
  llvm::raw_string_ostream OS(Printed);
  printDiagnostic(OS, Severity::Error, "one\a\ntwo");
  printDiagnostic(OS, Severity::Note, "here", "", "a\nb.c", "", 0);
  CHECK(Printed == "hone: error: one<U+0007>\ntwo\n"
                   "a<U+000A>b.c:1:1: note: here\n");
}

TEST_CASE("a long line is cut around the caret") {
  auto Left = [](size_t Size) { return std::string(Size, 'l'); };
  auto Right = [](size_t Size) { return std::string(Size, 'r'); };
  CHECK(snippet(Left(150) + "$" + Right(10)) ==
        shown(Left(150) + Right(10), 150));
  CHECK(snippet(Left(5000) + "$" + Right(5000)) ==
        shown("..." + Left(80) + Right(80) + "...", 83));
  CHECK(snippet("$" + Right(5000)) == shown(Right(160) + "...", 0));
  CHECK(snippet(Left(5000) + "$") == shown("..." + Left(160), 163));
}
