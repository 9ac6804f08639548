#include "text/Naming.h"

#include "hone/analyses/Directives.h"
#include "hone/rewriters/Helpers.h"

using namespace llvm;

namespace hone {

bool isMacro(Unit &U, StringRef Name) {
  const clang::IdentifierTable &Table = U.preprocessor().getIdentifierTable();
  auto Known = Table.find(Name);
  return !U.directives().changesOf(Name).empty() ||
         (Known != Table.end() && Known->second->hadMacroDefinition());
}

static std::string numbered(const Twine &Wanted,
                            function_ref<bool(StringRef)> IsTaken) {
  std::string Name = Wanted.str();
  for (unsigned Number = 2; IsTaken(Name); ++Number)
    Name = (Wanted + Twine(Number)).str();
  return Name;
}

std::set<std::string> wordsOf(Unit &U, StringRef Text, bool Expanded) {
  std::set<std::string> Words;
  std::vector<RawToken> Tokens = tokenise(Text, Comments::Drop);
  for (size_t I = 0; I < Tokens.size(); ++I) {
    if (Tokens[I].is("HONE_EXPANDS_TO")) // Its arguments become strings.
      I = closerOf(Tokens, I + 1).value_or(I);
    else if (I > 0 && is_contained({".", "->", "::"}, Tokens[I - 1].Text))
      continue;
    else if (!Expanded)
      Words.insert(Tokens[I].Text.str());
    else
      for (std::string &Word : wordsBehind(U, Tokens[I].Text))
        Words.insert(std::move(Word));
  }
  return Words;
}

std::string stemOf(StringRef Expression) {
  std::string Stem;
  for (const RawToken &Word : tokenise(Expression, Comments::Drop))
    if (Word.Kind == RawToken::Word)
      Stem += Word.Text.rtrim('_').str() + "_";
  return Stem;
}

std::string localName(Unit &U, const Twine &Wanted,
                      std::set<std::string> &Taken) {
  return *Taken
              .insert(numbered(Wanted,
                               [&](StringRef Each) {
                                 return Taken.contains(Each.str()) ||
                                        isMacro(U, Each);
                               }))
              .first;
}

std::string freshName(Unit &U, const Twine &Wanted,
                      std::set<std::string> &Chosen) {
  return *Chosen
              .insert(numbered(Wanted,
                               [&](StringRef Each) {
                                 return Chosen.contains(Each.str()) ||
                                        U.directives().isTaken(Each);
                               }))
              .first;
}

std::optional<Decline> clashWithHelpers(Unit &U, const Place &Where) {
  static const std::set<std::string> Words = [] {
    std::set<std::string> All;
    std::string Text = helpersText();
    for (const RawToken &Each : tokenise(Text, Comments::Drop))
      if (Each.Kind == RawToken::Word)
        All.insert(Each.Text.str());
    return All;
  }();
  for (StringRef Word : Words) {
    if (Word == "HONE_TRACE" || Word == "HONE_ALWAYS" ||
        Word == "HONE_DISABLE" || Word == "HONE_TABLE_LIMIT" ||
        Word.starts_with("HONE_TILE_") || Word.starts_with("HONE_THREAD_"))
      continue;
    if (Word.starts_with_insensitive("hone_")
            ? U.directives().isTaken(Word)
            : (Word == "int" || Word == "long" ||
               (Word.ends_with("_") && !Word.starts_with("_"))) &&
                  isMacro(U, Word))
      return Decline{Reason::NameCollision, Where,
                     ("the program has its own '" + Word + "'").str()};
  }
  return std::nullopt;
}

} // namespace hone
