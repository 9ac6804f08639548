#include "configuration/Optimisation.h"

#include "hone/analyses/Directives.h"
#include "hone/analyses/Rounding.h"

#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {

/// Where \p Keyword, as a pragma anywhere in the unit or as an attribute of
/// \p Function, has one of \p Options.
static std::optional<Place> findOption(Unit &U, const FunctionDecl &Function,
                                       StringRef Keyword,
                                       ArrayRef<StringRef> Options) {
  auto HasOption = [&](StringRef Text) {
    return llvm::any_of(Options,
                        [&](StringRef Each) { return Text.contains(Each); });
  };
  for (FileID File : U.userFiles()) {
    StringRef Text = U.sources().getBufferData(File);
    for (size_t At = 0; (At = Text.find("GCC", At + 1)) != StringRef::npos;)
      if (StringRef Line = Text.substr(At + 3).split('\n').first.ltrim();
          Line.starts_with(Keyword) && HasOption(Line))
        return U.placeOf(U.sources().getComposedLoc(File, At));
  }
  for (const FunctionDecl *Each : Function.redecls()) {
    if (!U.isUserCode(Each->getLocation()))
      continue;
    auto [File, Name] =
        U.sources().getDecomposedExpansionLoc(Each->getLocation());
    ArrayRef<RawToken> All = U.tokensOf(File);
    auto Separates = [](const RawToken &Token) {
      return Token.is(";") || Token.is("{") || Token.is("}");
    };
    const RawToken *At = llvm::partition_point(
        All, [&](const RawToken &Token) { return Token.Offset < Name; });
    while (At != All.begin() && !Separates(At[-1]))
      --At;
    std::vector<std::string> Words;
    for (; At != All.end() && !Separates(*At); ++At)
      if (At->Kind != RawToken::Comment && !At->InDirective)
        llvm::append_range(Words, wordsBehind(U, At->Text));
    if (llvm::any_of(
            Words, [&](StringRef Word) { return Word.trim('_') == Keyword; }) &&
        llvm::any_of(Words, [&](StringRef Word) {
          return Word.starts_with('"') && HasOption(Word);
        }))
      return U.placeOf(Each->getLocation());
  }
  return std::nullopt;
}

std::optional<Place> findFastMaths(Unit &U, const FunctionDecl &Function) {
  return findOption(U, Function, "optimize",
                    {"Ofast", "\"fast-math", ",fast-math", "-ffast-math",
                     "contract=fast", "\"associative", ",associative",
                     "-fassociative", "unsafe-math", "reciprocal-math"});
}

bool hasFMA(Unit &U, const FunctionDecl &Function) {
  if (!U.ast().getTargetInfo().getTriple().isX86())
    return true;
  llvm::StringMap<bool> Features;
  U.ast().getFunctionFeatureMap(Features, &Function);
  return Features.lookup("fma") || Features.lookup("fma4") ||
         findOption(U, Function, "target", {"fma", "arch=", "avx512"});
}

} // namespace hone
