#include "hone/analyses/Tokens.h"

#include <catch2/catch.hpp>

using namespace hone;
using llvm::StringRef;

namespace {

/// The tokens of \p Text that pass \p Test, with a '|' after each.
template <typename Predicate>
std::string tokensIf(StringRef Text, Comments Mode, Predicate Test) {
  std::string Joined;
  for (const RawToken &Each : tokenise(Text, Mode))
    if (Test(Each))
      Joined += Text.slice(Each.Offset, Each.end()).str() + "|";
  return Joined;
}

std::string tokens(StringRef Text, Comments Mode = Comments::Keep) {
  return tokensIf(Text, Mode, [](const RawToken &) { return true; });
}

std::string directives(StringRef Text) {
  return tokensIf(Text, Comments::Drop,
                  [](const RawToken &Each) { return Each.InDirective; });
}

std::optional<size_t> closerOfFirst(StringRef Text) {
  return closerOf(tokenise(Text, Comments::Keep), 0);
}

bool sameButFormatting(StringRef A, StringRef B,
                       Comments Mode = Comments::Keep) {
  return withoutFormatting(A, Mode) == withoutFormatting(B, Mode);
}

} // namespace

TEST_CASE("text is split into tokens without preprocessing") {
  CHECK(tokens("").empty());
  CHECK(tokens("a->b$ += 1'000;") == "a|->|b$|+=|1'000|;|");
  CHECK(tokens("#if 0\nx\n#endif") == "#|if|0|x|#|endif|");
  CHECK(tokens("a /* b */ c // d") == "a|/* b */|c|// d|");
  CHECK(tokens("a /* b */ c // d", Comments::Drop) == "a|c|");
}

TEST_CASE("literals hide what looks like a comment") {
  CHECK(tokens(R"("// a" '"' b)", Comments::Drop) == R"("// a"|'"'|b|)");
  CHECK(tokens("R\"x(\n/* \")x\" b", Comments::Drop) == "R\"x(\n/* \")x\"|b|");
}

TEST_CASE("offsets count bytes, whatever the encoding") {
  CHECK(tokens("\xEF\xBB\xBFint /*\xE9*/\r\nx") == "int|/*\xE9*/|x|");
}

TEST_CASE("lexing stops at the end of a slice") {
  CHECK(tokens(StringRef("one two").take_front(5)) == "one|t|");
}

TEST_CASE("tokens have kinds") {
  std::vector<RawToken::TokenKind> Kinds;
  for (const RawToken &Each : tokenise("int 1.5 \"s\" /**/ ;", Comments::Keep))
    Kinds.push_back(Each.Kind);
  CHECK(Kinds == std::vector{RawToken::Word, RawToken::Literal,
                             RawToken::Literal, RawToken::Comment,
                             RawToken::Punctuation});
}

TEST_CASE("a directive runs from a leading '#' to the logical line's end") {
  CHECK(directives("a\n  # define B \\\n c\nd") == "#|define|B|c|");
  CHECK(directives("/* a */ #if /*\n*/ B\nc") == "#|if|B|");
  CHECK(directives("a # b").empty());
}

TEST_CASE("a bracket's closer is found past nested ones") {
  CHECK(closerOfFirst("() ()") == 1U);
  CHECK(closerOfFirst("{ a[(1)]; } }") == 8U);
  CHECK(closerOfFirst("( ')' /*)*/ )") == 3U);
  CHECK_FALSE(closerOfFirst("( ()"));
  CHECK_FALSE(closerOfFirst("f()"));
  CHECK_FALSE(closerOfFirst("+ ()"));
}

TEST_CASE("what a formatter may change is ignored") {
  CHECK(sameButFormatting("f(a,b);", "f (a,\r\n\tb) ;"));
  CHECK(sameButFormatting("#define A b c", "#define A b \\\n  c"));
  CHECK(sameButFormatting("// one two", "// one\n// two"));
  CHECK(sameButFormatting("/* one two */", "/* one\n * two\n */"));
  CHECK(sameButFormatting("\"one two\"", "\"one \"\n\"two\""));
  CHECK(sameButFormatting("a // one", "a // two", Comments::Drop));
}

TEST_CASE("what a formatter would not change counts") {
  CHECK_FALSE(sameButFormatting("a * b", "a / b"));
  CHECK_FALSE(sameButFormatting("a + ++b", "a++ + b"));
  CHECK_FALSE(sameButFormatting("- -a", "--a"));
  CHECK_FALSE(sameButFormatting("a // one", "a // two"));
  CHECK_FALSE(sameButFormatting("\"one two\"", "\"onetwo\""));
  CHECK_FALSE(sameButFormatting(R"("\n")", R"("n")"));
}
