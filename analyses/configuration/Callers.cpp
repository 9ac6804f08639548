// A guard cannot test the macros of its callers. So a function that -D could
// change counts as unknown code, and text that is not compiled today may use
// whatever it names.

#include "hone/analyses/Callers.h"

#include "configuration/Preprocessing.h"
#include "hone/analyses/Tokens.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace hone {
namespace {

/// Whether Clang may have left out code because of a type's size or traits.
bool branchesOnTypes(const Stmt *S, bool InTest) {
  if (!S)
    return false;
  if (InTest && isa<UnaryExprOrTypeTraitExpr, TypeTraitExpr>(S))
    return true;
  const auto *If = dyn_cast<IfStmt>(S);
  if (isa<GenericSelectionExpr, ChooseExpr>(S) || (If && If->isConstexpr()))
    return true;
  const Stmt *Test = If                   ? If->getCond()
                     : isa<SwitchStmt>(S) ? cast<SwitchStmt>(S)->getCond()
                     : isa<ConditionalOperator>(S)
                         ? cast<ConditionalOperator>(S)->getCond()
                         : nullptr;
  bool IsLogical =
      isa<BinaryOperator>(S) && cast<BinaryOperator>(S)->isLogicalOp();
  return llvm::any_of(S->children(), [&](const Stmt *Child) {
    return branchesOnTypes(Child, !isa<CallExpr>(S) &&
                                      (InTest || IsLogical || Child == Test));
  });
}

class Hardener {
public:
  Hardener(Unit &U, UnitModel &Model)
      : U(U), Texts(U.sources()), Model(Model),
        Macros(U, Texts.getLocForStartOfFile(Texts.getMainFileID()), Unused) {}

  void run() {
    for (SourceRange Each : U.skippedRanges())
      mention(Each);
    std::vector<SourceLocation> Swappable;
    for (const MacroUse &Each : U.macroUses())
      if (Each.Definition && Macros.isConfigurable(Each.Name->getName()) &&
          mayNameObjects(Each)) {
        Swappable.push_back(Texts.getExpansionLoc(Each.NameLoc));
        mention(Each.Range);
      }

    std::set<Place> Unsettled;
    for (const FunctionDecl *Each : U.functions()) {
      SourceRange Text =
          Texts.getExpansionRange(Each->getSourceRange()).getAsRange();
      bool Varies =
          !U.directives().touching(Text).empty() ||
          branchesOnTypes(Each->getBody(), false) ||
          llvm::any_of(Swappable, [&](SourceLocation Use) {
            return Texts.isPointWithin(Use, Text.getBegin(), Text.getEnd());
          });
      if (!Varies)
        continue;
      Unsettled.insert(U.placeOf(Each->getLocation()));
      mention(Text);
    }
    for (model::Function &Each : Model.Functions)
      if (Unsettled.contains(Each.Where))
        makeOpaque(Model, Each);
  }

private:
  /// Numbers and built-in types cannot redirect a pointer.
  bool mayNameObjects(const MacroUse &Use) const {
    Preprocessor &PP = U.preprocessor();
    auto IsName = [&](StringRef Word) {
      const IdentifierInfo &Info = *PP.getIdentifierInfo(Word);
      return isAsciiIdentifierStart(Word.front()) &&
             !Info.isKeyword(PP.getLangOpts()) && !Info.hadMacroDefinition();
    };
    return Use.Definition->isFunctionLike() ||
           llvm::any_of(wordsBehind(U, Use.Name->getName()), IsName);
  }

  void mention(SourceRange Range) {
    StringRef Text = Lexer::getSourceText(Texts.getExpansionRange(Range), Texts,
                                          U.ast().getLangOpts());
    for (const RawToken &Each : tokenise(Text, Comments::Drop))
      if (Each.Kind == RawToken::Word &&
          !Model.Mentioned.contains(Each.Text.str()))
        for (std::string &Word : wordsBehind(U, Each.Text))
          Model.Mentioned.insert(std::move(Word));
  }

  Unit &U;
  const SourceManager &Texts;
  UnitModel &Model;
  Configuration Unused;
  Preprocessing Macros;
};

} // namespace

UnitModel portableModelOf(Unit &U) {
  U.generateIR(/*Symbolic=*/true);
  UnitModel Model = modelOf(U);
  Hardener(U, Model).run();
  return Model;
}

// Unseen text may call such a function, or define it otherwise.
void openMentioned(MutableArrayRef<UnitModel> Units) {
  std::set<std::string> Anywhere;
  for (const UnitModel &Each : Units)
    Anywhere.insert(Each.Mentioned.begin(), Each.Mentioned.end());
  for (UnitModel &Model : Units) {
    auto IsMentioned = [&](const auto &Each) {
      return (Each.IsInternal ? Model.Mentioned : Anywhere).contains(Each.Name);
    };
    for (model::Global &Each : Model.Globals)
      Each.Escapes |= IsMentioned(Each);
    for (model::Function &Each : Model.Functions)
      if (IsMentioned(Each))
        makeOpaque(Model, Each);
  }
}

bool Callers::mayAllBeKnown(const FunctionDecl &Function) const {
  return Whole || (!Function.isExternallyVisible() &&
                   U.sources().isInMainFile(Function.getLocation()));
}

Program &Callers::program() {
  if (Whole)
    return *Whole;
  if (!Linked) {
    Own.push_back(portableModelOf(U));
    openMentioned(Own);
    Linked.emplace(Own, /*IsWhole=*/false);
  }
  return *Linked;
}

} // namespace hone
