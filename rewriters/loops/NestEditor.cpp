#include "loops/NestEditor.h"

#include "hone/analyses/Directives.h"
#include "text/Naming.h"

#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {

using reuse::Node;
using reuse::Reference;

static bool names(const Stmt &S, const VarDecl &Variable) {
  return isa<DeclRefExpr>(S) && variableNamedBy(&S) == &Variable;
}

static const ArraySubscriptExpr *asCellOf(const Stmt &S, const VarDecl &Array) {
  const auto *Cell = dyn_cast<ArraySubscriptExpr>(&S);
  return Cell && names(*Cell->getLHS()->IgnoreImpCasts(), Array) ? Cell
                                                                 : nullptr;
}

/// There are no arrays of such a type.
static bool isOverAligned(const ASTContext &AST, QualType Type) {
  return Type->isScalarType() && AST.getTypeAlign(Type) > AST.getTypeSize(Type);
}

NestEditor::Extent NestEditor::extentOf(const Node &First,
                                        const Node &Last) const {
  return {*Text.beginOf(*First.Whole),
          Text.gaps().tokensFrom(*Text.lastTokenOf(*Last.Whole)).front().end()};
}

std::optional<Decline> NestEditor::findObstacleIn(const Node &Loop) const {
  Place Where = U.placeOf(Loop.Whole->getBeginLoc());
  if (!Text.beginOf(*Loop.Whole) || !Text.lastTokenOf(*Loop.Whole))
    return Decline{Reason::MacroDefinition, Where,
                   "a macro writes a part of this loop and more"};
  Extent All = extentOf(Loop, Loop);
  // A pragma may bind the loop in another build, or ask for its own order.
  std::optional<unsigned> Before =
      Loop.Parent->Parent ? Text.tokenBefore(Loop) : All.Begin;
  Extent Above{Before.value_or(0), All.Begin};
  bool HasDirective =
      !Before || tokenise(Text[Above], Comments::Drop).size() > 1 ||
      wordsOf(U, Text[All], /*Expanded=*/true).contains("_Pragma");
  std::vector<Extent> Ignored = Text.openMPIn(All);
  for (const RawToken &Each : tokenise(Text[All], Comments::Keep))
    HasDirective |=
        (Each.InDirective ||
         (Each.Kind != RawToken::Comment && Each.Text.contains('\n'))) &&
        llvm::none_of(Ignored, [&](Extent Line) {
          return Each.Offset + All.Begin - Line.Begin < Line.End - Line.Begin;
        });
  if (HasDirective)
    return Decline{Reason::UnsupportedRegion, Where,
                   "a directive or a macro stands in this loop, or in front of "
                   "it"};
  return std::nullopt;
}

bool NestEditor::mayBindMore(const Node &Directive) const {
  std::optional<Extent> Line =
      Text.extentOf(Text.rangeOfDirective(*Directive.Whole));
  StringRef Clause;
  int Depth = 0;
  for (const RawToken &Each :
       tokenise(Line ? Text[*Line] : "", Comments::Drop)) {
    Depth += int(Each.is("(")) - int(Each.is(")"));
    if (Each.Kind != RawToken::Word)
      continue;
    if (Depth == 0)
      Clause = Each.Text;
    if (Depth == 0 ? isMacro(U, Each.Text)
                   : Clause == "collapse" || Clause == "ordered")
      return true;
  }
  return false;
}

/// Whether a macro may turn the expression \p N into a declaration, or add one,
/// in another configuration. That takes a `;`, or a start that differs from an
/// element's.
bool NestEditor::mayDeclareElsewhere(const Node &N) const {
  auto HasVariant = [&](StringRef Macro, auto Test) {
    ArrayRef<Directives::Change> Variants = U.directives().changesOf(Macro);
    auto Defines = [](auto &Each) { return !Each.Body.empty(); };
    return llvm::count_if(Variants, Defines) > 1 &&
           llvm::any_of(Variants, Test);
  };
  auto EndsStatement = [](const Directives::Change &Each) {
    return llvm::is_contained(Each.Body, ";");
  };
  auto MayStartWithType = [](const Directives::Change &Each) {
    ArrayRef<std::string> Words = Each.Body;
    if (Each.IsFunctionLike)
      Words = Words.drop_front(std::min<size_t>(
          llvm::find(Words, ")") - Words.begin() + 1, Words.size()));
    return !Words.empty() && Words[0] != "(" && Words[0] != "*" &&
           (Words.size() == 1 ||
            !llvm::is_contained({"[", ".", "->"}, StringRef(Words[1])));
  };
  const SourceManager &Sources = U.sources();
  for (SourceLocation At = N.Whole->getBeginLoc();
       At.isMacroID() && isa<Expr>(N.Whole);
       At = Sources.getImmediateMacroCallerLoc(At))
    if (HasVariant(
            Lexer::getImmediateMacroName(At, Sources, U.ast().getLangOpts()),
            MayStartWithType))
      return true;
  return llvm::any_of(
      wordsOf(U, Text[extentOf(N, N)], /*Expanded=*/true),
      [&](StringRef Word) { return HasVariant(Word, EndsStatement); });
}

bool NestEditor::canCopy(ArrayRef<const Node *> Statements) const {
  return llvm::all_of(Statements, [&](const Node *Each) {
    std::optional<unsigned> Begin = Text.beginOf(*Each->Whole);
    // A macro that is empty today may declare what the statement uses.
    std::optional<unsigned> Before =
        Each->Kind == Node::Block ? Begin : Text.tokenBefore(*Each);
    return Before && Begin && *Before <= *Begin &&
           Text.lastTokenOf(*Each->Whole) &&
           tokenise(Text[{*Before, *Begin}], Comments::Drop).size() <= 1 &&
           !Text[extentOf(*Each, *Each)].contains('\\') &&
           Text.openMPIn(extentOf(*Each, *Each)).empty() &&
           !mayDeclareElsewhere(*Each);
  });
}

std::string NestEditor::plain(StringRef Blanks) const {
  constexpr size_t TabWidth = 8;
  if (!MixesBlanks)
    return Blanks.str();
  size_t Width = 0;
  for (char Each : Blanks)
    Width += Each == '\t' ? TabWidth - Width % TabWidth : 1;
  return std::string(Width, ' ');
}

std::string NestEditor::indentAt(unsigned Offset) const {
  return plain(Text.gaps().after(Offset, Offset).Indent);
}

std::string NestEditor::levelIn(const Node &Loop) const {
  std::string Indent = indentAt(extentOf(Loop, Loop).Begin);
  for (const Node *Each : Loop.Children.front()->Children)
    if (std::optional<unsigned> Begin = Text.beginOf(*Each->Whole))
      if (std::string Deeper = indentAt(*Begin);
          Deeper.size() > Indent.size() && Deeper.starts_with(Indent))
        return Deeper.substr(Indent.size());
  return "  ";
}

std::string NestEditor::linesOf(Extent Part, ArrayRef<Edit> Edits) const {
  std::vector<Edit> Own;
  for (Edit Each : Edits) {
    if (Each.Offset < Part.Begin || Each.Offset + Each.Length > Part.End)
      continue;
    Each.Offset -= Part.Begin;
    if (llvm::none_of(Own, [&](const Edit &Other) {
          return Other == Each || (Other.Offset < Each.Offset + Each.Length &&
                                   Each.Offset < Other.Offset + Other.Length);
        }))
      Own.push_back(std::move(Each));
  }
  std::string Edited = applyEdits(Text[Part], std::move(Own)),
              Indent = indentAt(Part.Begin);
  std::vector<std::string> Lines;
  for (StringRef Line : llvm::split(Edited, '\n')) {
    StringRef Words = Line.ltrim(" \t");
    std::string Blanks = plain(Line.drop_back(Words.size()));
    StringRef Deeper = Blanks;
    Deeper.consume_front(Indent);
    Lines.push_back((Deeper + Words.rtrim('\r')).str());
  }
  return llvm::join(Lines, "\n");
}

std::string NestEditor::textOf(const Reference &Use) const {
  std::optional<Extent> Part = Spelled.extentOf(Use);
  return Part && Part->End <= Text.all().size() &&
                 !isAsciiIdentifierContinue(Text.all()[Part->Begin - 1]) &&
                 !isOverAligned(U.ast(), Use.Written->getType()) &&
                 !typeOf(Use).empty()
             ? Text[*Part].str()
             : "";
}

bool NestEditor::mayNameMore(const Stmt &S, const Stmt &Within) const {
  std::optional<Extent> Part = Text.extentOf(
      U.sources().getExpansionRange(S.getSourceRange()).getAsRange());
  if (!Part)
    return true;
  // What a macro writes around S is not S's, unless S is copied with it.
  if (!Text.extentOf(S.getSourceRange()))
    return false;
  // An element is copied without the macro whose argument it is.
  if (isa<ArraySubscriptExpr>(S))
    Part = Text.extentOf(S.getSourceRange());
  std::set<std::string> Words = wordsOf(U, Text[*Part], /*Expanded=*/false);
  for (const std::string &Macro : wordsOf(U, Text[*Part], /*Expanded=*/true))
    for (const Directives::Change &Variant : U.directives().changesOf(Macro))
      for (const std::string &Word : Variant.Body)
        if (!Variant.hasParameter(Word))
          Words.insert(Word);
  for (const VarDecl *Each : schedule::variablesIn(S))
    Words.erase(Each->getNameAsString());
  if (const auto *Declarations = dyn_cast<DeclStmt>(&S))
    for (const Decl *Each : Declarations->decls())
      Words.erase(cast<VarDecl>(Each)->getNameAsString());
  return llvm::any_of(schedule::variablesIn(Within), [&](const VarDecl *Each) {
    return Words.contains(Each->getNameAsString()) &&
           Code.Uses.changesIn(*Each, Within);
  });
}

std::string NestEditor::typeOf(const Reference &Use) const {
  // An element that is never evaluated may have any subscripts.
  std::vector<Edit> Edits;
  bool HasCall = contains(*Use.Written, llvm::IsaPred<CallExpr>),
       IsLocal = contains(*Use.Written, [&](const Stmt &S) {
         const VarDecl *Named =
             isa<DeclRefExpr>(S) ? variableNamedBy(&S) : nullptr;
         if (!Named || !Code.Uses.isDeclaredIn(*Named, Code.Whole))
           return false;
         std::optional<Extent> Name = Text.extentOf(S.getSourceRange());
         QualType Type =
             Named->getType().getCanonicalType().getUnqualifiedType();
         if (!Name || Text[*Name] != Named->getName() ||
             !Type->isBuiltinType() || !Type->isIntegerType())
           return true;
         Edits.push_back(
             {Name->Begin, Name->End - Name->Begin,
              HasCall
                  ? "(" + Type.getAsString(U.ast().getPrintingPolicy()) + ")1"
                  : "1"});
         return false;
       });
  std::string Type =
      Spelled.typeOf(Use, linesOf(*Spelled.extentOf(Use), Edits)).value_or("");
  return IsLocal && StringRef(Type).starts_with("__typeof__") ? "" : Type;
}

std::string NestEditor::typeOf(const VarDecl &Variable,
                               const Stmt &Within) const {
  bool IsArray = Variable.getType()->isArrayType();
  if (!Code.Uses.isDeclaredIn(Variable, Within))
    return "__typeof__(" + Variable.getNameAsString() +
           (IsArray ? "[0])" : ")");
  TypeLoc Written =
      Variable.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
  if (IsArray) {
    auto Array = Written.getAs<ArrayTypeLoc>();
    if (!Array)
      return "";
    Written = Array.getElementLoc().getUnqualifiedLoc();
  }
  std::optional<Extent> Part = Text.extentOf(Written.getSourceRange());
  if (!Part || Written.getType().isConstQualified() ||
      Written.getType()->getContainedDeducedType() ||
      Text[*Part].find_first_of("(/") != StringRef::npos ||
      llvm::any_of(
          wordsOf(U, Text[*Part], /*Expanded=*/true), [](StringRef Word) {
            return llvm::is_contained({"const", "register", "static"}, Word);
          }))
    return "";
  return Text[*Part].str();
}

std::string NestEditor::dimensionOf(const VarDecl &Array) const {
  auto Written = Array.getTypeSourceInfo()->getTypeLoc().getAs<ArrayTypeLoc>();
  std::optional<Extent> Part =
      Written ? Text.extentOf(Written.getBracketsRange()) : std::nullopt;
  return Part && Text[*Part].starts_with("[") ? Text[*Part].str() : "";
}

bool NestEditor::canRename(const VarDecl &Variable, const Stmt &Within) const {
  std::string Name = Variable.getNameAsString();
  bool IsArray = Variable.getType()->isArrayType();
  if (typeOf(Variable, Within).empty() || Variable.hasAttrs() ||
      isOverAligned(U.ast(), Variable.getType()))
    return false;
  if (Code.Uses.isDeclaredIn(Variable, Within)) {
    const Expr *Value = Variable.getInit();
    if (Value &&
        (Variable.getInitStyle() != VarDecl::CInit ||
         isa<InitListExpr>(Value) || !Text.extentOf(Value->getSourceRange())))
      return false;
    if (IsArray &&
        (dimensionOf(Variable).empty() ||
         llvm::any_of(Code.Assignments, [&](const reuse::Assignment &Each) {
           return Code.Uses.isDeclaredIn(*Each.Variable, Within) &&
                  wordsOf(U, dimensionOf(Variable), /*Expanded=*/true)
                      .contains(Each.Variable->getNameAsString());
         })))
      return false;
  }

  // Each token with this name must be one that the AST shows.
  std::set<unsigned> Shown;
  int Unsubscripted = 0;
  auto Show = [&](SourceLocation At) {
    std::optional<Extent> Part = Text.extentOf(At);
    if (Part && Text[*Part] == Name)
      Shown.insert(Part->Begin);
    return Part && Text[*Part] == Name;
  };
  if (contains(Within,
               [&](const Stmt &S) {
                 if (const ArraySubscriptExpr *Cell = asCellOf(S, Variable)) {
                   std::optional<Extent> Part =
                       Text.extentOf(Cell->getSourceRange());
                   Unsubscripted -=
                       llvm::any_of(Code.References, [&](const auto &Each) {
                         return Each.Written == Cell;
                       });
                   return !Part || !Text[*Part].ends_with("]");
                 }
                 if (const auto *Declarations = dyn_cast<DeclStmt>(&S))
                   for (const Decl *Each : Declarations->decls())
                     if (!Show(Each->getLocation()) && Each == &Variable)
                       return true;
                 Unsubscripted += IsArray && names(S, Variable);
                 return isa<DeclRefExpr>(S) && !Show(S.getBeginLoc()) &&
                        names(S, Variable);
               }) ||
      Unsubscripted)
    return false;
  Extent All{*Text.beginOf(Within), *Text.lastTokenOf(Within)};
  std::vector<RawToken> Tokens = tokenise(Text[All], Comments::Drop);
  for (auto [Number, Each] : llvm::enumerate(Tokens)) {
    if (Each.InDirective ||
        (Number && (Tokens[Number - 1].is(".") || Tokens[Number - 1].is("->"))))
      continue;
    if (Each.Text == Name && !Shown.contains(All.Begin + Each.Offset))
      return false;
    // No definition of a macro may have the name, or make another of it.
    for (const std::string &Macro : wordsBehind(U, Each.Text))
      for (const Directives::Change &Variant : U.directives().changesOf(Macro))
        if (llvm::is_contained(Variant.Body, Name) &&
            !Variant.hasParameter(Name))
          return false;
  }
  return llvm::none_of(Shown, [&](unsigned Offset) {
    return Spelled.isPastedByMacro({Offset, unsigned(Offset + Name.size())});
  });
}

void NestEditor::rename(const VarDecl &Variable, const Stmt &In,
                        StringRef Array, StringRef Subscripts,
                        std::vector<Edit> &Edits) const {
  bool IsArray = Variable.getType()->isArrayType();
  forEachIn(In, [&](const Stmt &S) {
    if (const ArraySubscriptExpr *Cell = asCellOf(S, Variable))
      Edits.push_back({Text.extentOf(Cell->getSourceRange())->End - 1, 1,
                       ("]" + Subscripts).str()});
    if (names(S, Variable))
      Edits.push_back({Text.extentOf(S.getSourceRange())->Begin,
                       unsigned(Variable.getName().size()),
                       (Array + (IsArray ? "" : Subscripts)).str()});
  });
}

} // namespace hone
