#include "region/Spelling.h"

#include "hone/analyses/Directives.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace hone::reuse {
namespace {

bool isName(const Stmt &S) { return isa<DeclRefExpr, CXXThisExpr>(S); }

const Stmt *firstNameIn(const Stmt &S) {
  const Stmt *Found = nullptr;
  contains(S, [&](const Stmt &Part) {
    return (Found = isName(Part) ? &Part : nullptr) != nullptr;
  });
  return Found;
}

bool isOneToken(StringRef Text) {
  return tokenise(Text, Comments::Keep).size() == 1;
}

} // namespace

/// The uses of macros that may do more with an argument than evaluate it. With
/// \p AnyVariant, so may every macro that has several definitions.
static std::vector<SourceRange> quotingMacroCalls(Unit &U, bool AnyVariant) {
  auto Quotes = [](const Token &Each) {
    return Each.isOneOf(tok::hash, tok::hashhash, tok::kw_decltype);
  };
  std::vector<SourceRange> Calls;
  for (const MacroUse &Use : U.macroUses()) {
    ArrayRef<Directives::Change> Variants =
        U.directives().changesOf(Use.Name->getName());
    if ((AnyVariant && Variants.size() > 1) ||
        llvm::any_of(Variants,
                     [](const Directives::Change &Each) {
                       return llvm::is_contained(Each.Body, "##");
                     }) ||
        llvm::any_of(Use.Definition->tokens(), Quotes))
      Calls.push_back(U.sources().getExpansionRange(Use.Range).getAsRange());
  }
  return Calls;
}

// A macro may use its argument several times. The argument can be replaced only
// if each of those uses is a reference to the same element.
Spelling::Spelling(Unit &U, const FileText &Text, const Body &Code)
    : Text(Text), Expanded(U, Text), U(U), Code(Code),
      QuotingCalls(quotingMacroCalls(U, true)),
      PastingCalls(quotingMacroCalls(U, false)) {
  llvm::DenseMap<SourceLocation, unsigned> Expansions;
  auto SourceOf = [&](const Stmt &Name) {
    return U.sources().getFileLoc(Name.getBeginLoc());
  };
  forEachIn(Code.Whole, [&](const Stmt &S) {
    if (isName(S))
      ++Expansions[SourceOf(S)];
  });
  std::map<Extent, std::vector<const Reference *>> Sharing;
  for (const Reference &Each : Code.References)
    if (std::optional<Extent> Part =
            Each.IsReplaceable ? Text.extentOf(Each.Written->getSourceRange())
                               : std::nullopt)
      Sharing[*Part].push_back(&Each);

  for (const auto &[Part, Uses] : Sharing) {
    const Reference &First = *Uses.front();
    SourceLocation Source = SourceOf(*firstNameIn(*First.Written));
    unsigned InEach = 0;
    forEachIn(*First.Written, [&](const Stmt &S) {
      InEach += isName(S) && SourceOf(S) == Source;
    });
    if (Expansions[Source] == InEach * Uses.size() &&
        !(First.Written->getBeginLoc().isMacroID() && isQuotedByMacro(Part)) &&
        !Text[Part].contains('#') &&
        llvm::all_of(Uses, [&](auto *Each) { return Each->At == First.At; }))
      for (const Reference *Each : Uses)
        Extents[Each] = Part;
  }

  // Only a statement's version pins the definitions of all its macros.
  if (!Code.Model.Code.Code.Part)
    return;
  std::vector<Extent> Edited(llvm::make_first_range(Sharing).begin(),
                             llvm::make_first_range(Sharing).end());
  for (const Reference &Each : Code.References) {
    SourceRange Tokens = Each.Written->getSourceRange();
    if (!Each.IsReplaceable || Text.extentOf(Tokens))
      continue;
    Expanded.addUseOf(Tokens, Edited);
    if (std::optional<Extent> Part = Expanded.extentOf(Tokens))
      Extents[&Each] = *Part;
  }
}

bool Spelling::isQuotedByMacro(Extent Part) const {
  return isInOneOf(QuotingCalls, Part);
}

bool Spelling::isPastedByMacro(Extent Part) const {
  return isInOneOf(PastingCalls, Part);
}

bool Spelling::isInOneOf(ArrayRef<SourceRange> Calls, Extent Part) const {
  return Part.End <= Text.all().size() &&
         llvm::any_of(Calls, [&](SourceRange Call) {
           return Call.getBegin() < Text.locationOf(Part.Begin) &&
                  Text.locationOf(Part.End) <= Call.getEnd();
         });
}

std::optional<Extent> Spelling::extentOf(const Reference &Use) const {
  auto Known = Extents.find(&Use);
  return Known == Extents.end() ? std::nullopt : std::optional(Known->second);
}

bool Spelling::leadsStatement(const Reference &Use) const {
  const auto *Set = dyn_cast_or_null<BinaryOperator>(Use.Update);
  return Set && Set == Use.In->Core && Set->getOperatorLoc().isFileID() &&
         extentOf(Use) && Text.beginOf(*Set) == extentOf(Use)->Begin;
}

bool Spelling::isDeclaredTwice(StringRef Name, Span Statements) const {
  return llvm::any_of(Statements, [&](const Node *Each) {
    const auto *Declarations = dyn_cast<DeclStmt>(Each->Core);
    return Declarations && llvm::any_of(Declarations->decls(), [&](Decl *D) {
             return isa<VarDecl>(D) && cast<VarDecl>(D)->getName() == Name;
           });
  });
}

/// In another configuration the guard fails, but \p Spelled must still compile,
/// whichever of its arguments a macro uses then.
bool Spelling::mayUseLocals(StringRef Spelled, Span Statements) const {
  llvm::StringSet<> Words;
  std::vector<RawToken> Tokens = tokenise(Spelled, Comments::Drop);
  for (auto [Number, Each] : llvm::enumerate(Tokens)) {
    if (Number && (Tokens[Number - 1].is(".") || Tokens[Number - 1].is("->")))
      continue;
    Words.insert(Each.Text);
    for (const std::string &Macro : wordsBehind(U, Each.Text)) {
      ArrayRef<Directives::Change> Variants = U.directives().changesOf(Macro);
      for (const Directives::Change &Variant : Variants)
        for (const std::string &Word : Variant.Body)
          if (Variants.size() > 1 && !Variant.hasParameter(Word))
            Words.insert(Word);
    }
  }
  return llvm::any_of(Code.Assignments, [&](const Assignment &Each) {
    return Words.contains(Each.Variable->getName()) &&
           llvm::any_of(Statements, [&](const Node *In) {
             return Code.Uses.isDeclaredIn(*Each.Variable, *In->Whole);
           });
  });
}

/// \p Value as \p Variable would hold it, fit to stand in place of that name.
std::optional<std::string> Spelling::asOperand(const Expr &Value,
                                               const VarDecl &Variable,
                                               const Destination &To) const {
  const Expr &Written = *Value.IgnoreImpCasts();
  std::optional<std::string> Spelled = moved(Written, To);
  if (!Spelled || isa<InitListExpr>(Written))
    return std::nullopt;
  // One word may be a macro for several.
  if (!(isOneToken(*Spelled) && Written.getBeginLoc() == Written.getEndLoc()) &&
      !isa<ParenExpr>(Written))
    Spelled = "(" + *Spelled + ")";
  QualType Type = Variable.getType().getUnqualifiedType();
  if (!Type->isIntegerType() ||
      U.ast().hasSameUnqualifiedType(Type, Written.getType()))
    return Spelled;
  if (!Type->isBuiltinType())
    return std::nullopt;
  std::optional<std::string> Name =
      nameOf(Variable.getTypeSourceInfo()->getTypeLoc());
  return "((" +
         Name.value_or(
             Type.getCanonicalType().getAsString(U.ast().getPrintingPolicy())) +
         ")" + *Spelled + ")";
}

std::optional<std::string> Spelling::moved(const Expr &E,
                                           const Destination &To) const {
  const auto &[Statements, Loop, Later] = To;
  std::optional<Extent> Whole = Expanded.extentOf(E.getSourceRange());
  if (!Whole || Expanded[*Whole].contains('#') ||
      Expanded[*Whole].contains("//"))
    return std::nullopt;
  std::map<Extent, std::string> Changes;
  bool Fails = contains(E, [&](const Stmt &Part) {
    const VarDecl *Variable =
        isa<DeclRefExpr>(Part) ? variableNamedBy(&Part) : nullptr;
    if (!Variable)
      return false;
    if (llvm::none_of(Statements, [&](const Node *Each) {
          return Code.Uses.changesIn(*Variable, *Each->Whole);
        }))
      return isDeclaredTwice(Variable->getName(), Statements);
    bool IsCounter = Loop && Loop->Counts->Variable == Variable;
    const Expr *Value = IsCounter ? Loop->Counts->First
                                  : Code.Definitions.lookup(cast<Expr>(&Part));
    std::optional<Extent> Name = Expanded.extentOf(Part.getSourceRange());
    std::optional<std::string> New =
        Value ? asOperand(*Value, *Variable, To) : std::nullopt;
    if (int64_t Steps = IsCounter ? Later * *Loop->Counts->step() : 0;
        New && Steps)
      New = "(" + *New + (Steps < 0 ? " - " : " + ") +
            std::to_string(std::abs(Steps)) + ")";
    if (!New || !Name || Name->Begin < Whole->Begin || Name->End > Whole->End ||
        Expanded[*Name] != Variable->getName() || isQuotedByMacro(*Name))
      return true;
    Changes[*Name] = *New;
    return false;
  });
  if (Fails)
    return std::nullopt;
  std::vector<Edit> Edits;
  Edits.reserve(Changes.size());
  for (const auto &[Name, New] : Changes)
    Edits.push_back({Name.Begin - Whole->Begin, Name.End - Name.Begin, New});
  return applyEdits(Expanded[*Whole], Edits);
}

std::optional<std::string> Spelling::moved(const Reference &Use,
                                           Span Statements, const Node *Loop,
                                           int64_t Later) const {
  std::optional<std::string> Spelled =
      extentOf(Use) ? moved(*Use.Written, {Statements, Loop, Later})
                    : std::nullopt;
  return Spelled && !mayUseLocals(*Spelled, Statements) ? Spelled
                                                        : std::nullopt;
}

std::optional<std::string> Spelling::entryTestOf(const Node &Loop) const {
  if (!Loop.Counts || !Loop.Counts->Test)
    return std::nullopt;
  const Counter &Counts = *Loop.Counts;
  // The test reads memory itself, where a temporary may have a newer value.
  for (const Reference &Read : Code.referencesIn(Loop))
    if (Read.In == &Loop &&
        llvm::any_of(Code.References, [&](const Reference &Other) {
          return Other.Writes && Other.At.From == Read.At.From;
        }))
      return std::nullopt;
  // The bound must not use the counter, or `i < i + n` would draw a warning.
  if (Counts.First->HasSideEffects(U.ast()) ||
      Counts.Bound->HasSideEffects(U.ast()) ||
      contains(*Counts.Bound, [&](const Stmt &Part) {
        return variableNamedBy(&Part) == Counts.Variable;
      }))
    return std::nullopt;
  std::optional<std::string> First =
      asOperand(*Counts.First, *Counts.Variable, {});
  std::optional<std::string> Bound = moved(*Counts.Bound, {});
  if (!First || !Bound)
    return std::nullopt;
  std::string Sign = " " + Counts.Test->getOpcodeStr().str() + " ";
  return Counts.Bound == Counts.Test->getRHS() ? *First + Sign + *Bound
                                               : *Bound + Sign + *First;
}

/// A name for \p Type that holds anywhere in the region.
std::optional<std::string> Spelling::nameOf(TypeLoc Type) const {
  Type = Type.getUnqualifiedLoc();
  QualType Plain = Type.getType().getCanonicalType();
  if (Type.getAs<BuiltinTypeLoc>() && Type.getBeginLoc().isFileID() &&
      Type.getEndLoc().isFileID())
    return Plain.getAsString(U.ast().getPrintingPolicy());
  CharSourceRange Written = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Type.getSourceRange()), U.sources(),
      U.ast().getLangOpts());
  StringRef Name =
      Lexer::getSourceText(Written, U.sources(), U.ast().getLangOpts());
  if (!isOneToken(Name) || Plain.hasQualifiers())
    return std::nullopt;

  const FunctionDecl &Function = Code.Uses.function();
  if (const auto *Parameter =
          dyn_cast<SubstTemplateTypeParmType>(Type.getTypePtr()))
    return Function.getPrimaryTemplate() &&
                   Parameter->getAssociatedDecl()->getCanonicalDecl() ==
                       Function.getPrimaryTemplate()->getCanonicalDecl()
               ? std::optional(Name.str())
               : std::nullopt;
  // What the function declares, or the class or namespace around it, could
  // hide the name.
  const auto *Alias = dyn_cast<TypedefType>(Type.getTypePtr());
  if (Alias ? !Alias->getDecl()->getDeclContext()->getRedeclContext()->Equals(
                  Function.getDeclContext()->getRedeclContext())
            : !Type.getAs<BuiltinTypeLoc>())
    return std::nullopt;
  auto Hides = [&](const Decl *D) {
    return Alias && isa<NamedDecl>(D) &&
           cast<NamedDecl>(D)->getDeclName() == Alias->getDecl()->getDeclName();
  };
  if (llvm::any_of(Function.parameters(), Hides) ||
      contains(*Function.getBody(), [&](const Stmt &S) {
        return isa<DeclStmt>(S) &&
               llvm::any_of(cast<DeclStmt>(S).decls(), Hides);
      }))
    return std::nullopt;
  for (const std::string &Word : wordsBehind(U, Name)) {
    if (Word == "const" || Word == "static" || Word == "extern")
      return std::nullopt;
    for (const Directives::Change &Each : U.directives().changesOf(Word))
      if (U.sources().isBeforeInTranslationUnit(Written.getBegin(), Each.Loc))
        return std::nullopt;
  }
  return Name.str();
}

std::optional<std::string> Spelling::typeOf(const Reference &Use,
                                            StringRef Element) const {
  const DeclaratorDecl *Declared = Use.At.From->Variable;
  for (const Step &Each : Use.At.Path)
    if (Each.Member && Declared)
      Declared = Each.Member->getAccess() == AS_private ||
                         Each.Member->getAccess() == AS_protected
                     ? nullptr
                     : Each.Member;
  QualType Type = Use.Written->getType();
  if (const TypeSourceInfo *Info =
          Declared && Use.At.From->Variable->getTypeSourceInfo()
              ? Declared->getTypeSourceInfo()
              : nullptr) {
    TypeLoc Innermost = Info->getTypeLoc();
    while (TypeLoc Next = Innermost.getNextTypeLoc())
      Innermost = Next;
    if (U.ast().hasSameUnqualifiedType(Innermost.getType(), Type))
      if (std::optional<std::string> Name = nameOf(Innermost))
        return Name;
  }
  if (!Type.isConstQualified())
    return ("__typeof__(" + Element + ")").str();
  if (U.ast().isPromotableIntegerType(Type))
    return std::nullopt;
  return ("__typeof__(+" + Element + ")").str();
}

} // namespace hone::reuse
