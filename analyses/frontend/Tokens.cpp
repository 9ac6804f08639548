#include "hone/analyses/Tokens.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace hone {

std::vector<RawToken> tokenise(StringRef Text, Comments Mode) {
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = Language.DollarIdents =
      true;
  std::string Terminated = Text.str();
  const char *Start = Terminated.c_str();
  Lexer Raw(SourceLocation(), Language, Start, Start, Start + Text.size());
  Raw.SetCommentRetentionState(true);

  std::vector<RawToken> Tokens;
  bool InDirective = false, StartsLine = true;
  for (Token Next; Raw.LexFromRawLexer(Next), Next.isNot(tok::eof);) {
    if (Next.isAtStartOfLine()) {
      InDirective = false;
      StartsLine = true;
    }
    InDirective |= StartsLine && Next.is(tok::hash);
    StartsLine &= Next.is(tok::comment);
    if (Next.is(tok::comment) && Mode == Comments::Drop)
      continue;
    unsigned Offset = Raw.getBufferLocation() - Start - Next.getLength();
    RawToken::TokenKind Kind = Next.is(tok::raw_identifier) ? RawToken::Word
                               : Next.is(tok::comment)      ? RawToken::Comment
                               : Next.isLiteral() ? RawToken::Literal
                                                  : RawToken::Punctuation;
    Tokens.push_back(
        {Kind, Text.substr(Offset, Next.getLength()), Offset, InDirective});
  }
  return Tokens;
}

std::optional<size_t> closerOf(ArrayRef<RawToken> Tokens, size_t Open) {
  int Depth = 0;
  if (Tokens[Open].Kind != RawToken::Punctuation)
    return std::nullopt;
  for (size_t I = Open; I < Tokens.size(); ++I) {
    if (Tokens[I].Kind != RawToken::Punctuation)
      continue;
    Depth += Tokens[I].is("(") || Tokens[I].is("[") || Tokens[I].is("{");
    Depth -= Tokens[I].is(")") || Tokens[I].is("]") || Tokens[I].is("}");
    if (Depth <= 0)
      return I == Open ? std::nullopt : std::optional(I);
  }
  return std::nullopt;
}

std::string withoutFormatting(StringRef Text, Comments Mode) {
  std::string Kept;
  for (const RawToken &Each : tokenise(Text, Mode)) {
    StringRef Spelling = Each.Text, Dropped = " \t\r\n\\";
    if (Each.Kind == RawToken::Comment)
      Dropped = " \t\r\n\\/*";
    else if (Each.Kind == RawToken::Literal)
      Dropped = "\r\"";
    // `a + ++b` is not `a++ + b`.
    if (Each.Kind == RawToken::Punctuation && Kept.ends_with(Spelling[0]) &&
        StringRef("+-&").contains(Spelling[0]))
      Kept += ' ';
    for (char C : Spelling)
      if (!Dropped.contains(C))
        Kept += C;
  }
  return Kept;
}

} // namespace hone
