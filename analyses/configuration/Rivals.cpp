#include "configuration/Rivals.h"

#include "hone/analyses/Directives.h"
#include "hone/analyses/Tokens.h"

#include "clang/Lex/Preprocessor.h"

using namespace llvm;

namespace hone {

void addNamesLookedUp(Unit &U, StringRef Text, StringSet<> &Names) {
  const clang::IdentifierTable &Table = U.preprocessor().getIdentifierTable();
  auto Add = [&](ArrayRef<std::string> Words) {
    for (auto [Word, Next] : zip(Words, drop_begin(Words, !Words.empty())))
      if (auto Known = Table.find(Word);
          Known != Table.end() && is_contained({"(", "<", "::"}, Next) &&
          !Known->second->isKeyword(U.ast().getLangOpts()) &&
          !Known->second->hadMacroDefinition())
        Names.insert(Word);
  };
  std::vector<std::string> Words;
  for (const RawToken &Each : tokenise(Text, Comments::Drop))
    Words.push_back(Each.Text.str());
  Add(Words);
  for (const std::string &Macro : U.directives().influencesOn(Words))
    for (const Directives::Change &Change : U.directives().changesOf(Macro))
      Add(Change.Body);
}

bool mayDeclare(StringRef Text, const StringSet<> &Names) {
  std::vector<RawToken> Tokens = tokenise(Text, Comments::Drop);
  erase_if(Tokens, [](const RawToken &Each) { return Each.InDirective; });
  bool OpensScope = false;
  for (size_t I = 0; I + 1 < Tokens.size(); ++I) {
    const RawToken &Word = Tokens[I], &Next = Tokens[I + 1];
    if (Names.contains(Word.Text) &&
        is_contained({"(", "<", "=", ";"}, Next.Text))
      return true;
    OpensScope |= Word.is("namespace") || Word.is("extern");
    // Bodies and parameter lists declare nothing for others.
    if (Word.is("(") || (Word.is("{") && !OpensScope))
      I = closerOf(Tokens, I).value_or(I);
    OpensScope &= !is_contained({"{", "(", ";"}, Word.Text);
  }
  return false;
}

} // namespace hone
