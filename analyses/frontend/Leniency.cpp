#include "frontend/Leniency.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {
namespace {

class Mender {
public:
  explicit Mender(Preprocessor &PP) : PP(PP) {}

  void operator()(const Token &Seen) {
    // This is the parser's own token.
    auto &Next = const_cast<Token &>(Seen);
    if (PP.getLangOpts().CUDA)
      escapeRegisters(Next);
    if (PP.getLangOpts().OpenACC)
      completeRoutine(Next);
  }

private:
  /// nvcc takes `%laneid` in assembly for `%%laneid`.
  void escapeRegisters(Token &Next) {
    IsInAssembly = Next.is(tok::kw_asm) ||
                   (IsInAssembly &&
                    !Next.isOneOf(tok::colon, tok::coloncolon, tok::r_paren));
    if (!IsInAssembly || Next.isNot(tok::string_literal))
      return;
    std::string Text = PP.getSpelling(Next);
    size_t Length = Text.size();
    for (size_t At = Text.find('%'); At != std::string::npos;
         At = Text.find('%', At + 2))
      // One letter is a modifier of an operand.
      if (llvm::isAlpha(Text[At + 1]) && llvm::isAlpha(Text[At + 2]))
        Text.insert(At, "%");
    if (Text.size() == Length)
      return;
    Next.clearFlag(Token::NeedsCleaning);
    PP.CreateString(Text, Next, Next.getLocation(), Next.getLocation());
  }

  /// GCC takes an `acc routine` without a level for `seq`.
  void completeRoutine(Token &Next) {
    StringRef Word =
        Next.is(tok::identifier) ? Next.getIdentifierInfo()->getName() : "";
    bool IsFirst =
        std::exchange(StartsDirective, Next.is(tok::annot_pragma_openacc));
    if (IsFirst)
      LacksLevel = Word == "routine";
    LacksLevel &=
        !llvm::is_contained({"gang", "worker", "vector", "seq"}, Word);
    if (Next.isNot(tok::annot_pragma_openacc_end) ||
        !std::exchange(LacksLevel, false))
      return;
    SourceLocation End = Next.getLocation();
    PP.EnterToken(Next, /*IsReinject=*/true);
    Next.startToken();
    Next.setKind(tok::identifier);
    Next.setIdentifierInfo(PP.getIdentifierInfo("seq"));
    Next.setLocation(End);
  }

  Preprocessor &PP;
  bool IsInAssembly = false, StartsDirective = false, LacksLevel = false;
};

} // namespace

void beLenient(Preprocessor &PP) {
  if (PP.getLangOpts().CUDA || PP.getLangOpts().OpenACC)
    PP.setTokenWatcher(Mender(PP));
}

} // namespace hone
