#include "version/RegionText.h"

#include "hone/analyses/Directives.h"
#include "version/Cloneable.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace hone::reuse {
namespace {

bool isSkipped(const Unit &U, SourceLocation Loc) {
  return llvm::any_of(U.skippedRanges(), [&](SourceRange Each) {
    return Each.fullyContains(Loc);
  });
}

/// Whether another configuration has a directive directly above \p Begin.
bool followsInactiveDirective(const Unit &U, const FileText &Text,
                              unsigned Begin) {
  for (const RawToken &Each : llvm::reverse(Text.gaps().tokensBefore(Begin))) {
    if (isSkipped(U, Text.locationOf(Each.Offset)))
      return true;
    if (!Each.InDirective && Each.Kind != RawToken::Comment)
      break;
  }
  return false;
}

/// A lambda is constexpr wherever it can be, but seldom needs to be.
bool mustBeConstant(const FunctionDecl &Lambda, const FunctionDecl &Outer) {
  const ASTContext &AST = Lambda.getASTContext();
  StringRef Head = Lexer::getSourceText(
      CharSourceRange::getCharRange(
          cast<CXXMethodDecl>(Lambda).getParent()->getLocation(),
          Lambda.getBody()->getBeginLoc()),
      AST.getSourceManager(), AST.getLangOpts());
  auto CallsLambda = [](const Decl *D) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    const Expr *Constant =
        isa<StaticAssertDecl>(D) ? cast<StaticAssertDecl>(D)->getAssertExpr()
        : Variable && Variable->isConstexpr() ? Variable->getInit()
                                              : nullptr;
    return Constant && contains(*Constant, [](const Stmt &S) {
             const auto *Call = dyn_cast<CallExpr>(&S);
             return Call && isLambdaCallOperator(Call->getDirectCallee());
           });
  };
  return Head.contains("constexpr") || Head.contains("consteval") ||
         llvm::any_of(Outer.decls(), CallsLambda);
}

std::string flawOfFunction(const FunctionDecl &Function) {

  for (const DeclContext *At = &Function; At; At = At->getParent())
    if (const auto *Own = dyn_cast<FunctionDecl>(At);
        Own && (isLambdaCallOperator(Own)
                    ? !isa_and_present<FunctionDecl>(
                          Own->getParentFunctionOrMethod()) ||
                          mustBeConstant(
                              *Own, *cast<FunctionDecl>(
                                        Own->getParentFunctionOrMethod())) ||
                          !cast<CXXMethodDecl>(Own)->isConst()
                    : Own->isConstexpr()))
      return "it is in a constexpr function, or in a lambda that is mutable or "
             "outside any function";
  if (llvm::any_of(
          Function.getMostRecentDecl()->attrs(),
          llvm::IsaPred<OMPDeclareTargetDeclAttr, OpenACCRoutineAnnotAttr,
                        OpenACCRoutineDeclAttr, CUDADeviceAttr,
                        CUDAGlobalAttr>))
    return "its function is compiled for a device";
  if (!Function.getASTContext().getLangOpts().CPlusPlus &&
      Function.isInlined() && Function.isExternallyVisible())
    return "an inline function that is not static cannot call the helpers";
  return "";
}

std::optional<Decline> checkContents(Unit &U, const FileText &Text,
                                     const Construct &Region, Extent Whole) {
  if (Text[Whole].contains("<%") || Text[Whole].ends_with("%"))
    return Decline{Reason::UnsupportedRegion,
                   U.placeOf(Region.Directive->getBeginLoc()),
                   "its braces are digraphs"};
  std::optional<Decline> Refused;
  forEachIn(*Region.Directive, [&](const Stmt &S) {
    if (std::optional<Construct> Inner = constructOf(S);
        Inner && Inner->Kind == Construct::Transformation)
      Refused = {Reason::UnsupportedRegion, U.placeOf(S.getBeginLoc()),
                 "this directive reorders iterations"};
    if (const auto *Block = dyn_cast<CompoundStmt>(&S);
        Block && Block->hasStoredFPFeatures())
      Refused = {Reason::UnsupportedRegion, U.placeOf(S.getBeginLoc()),
                 "a floating-point pragma must stay first in its block"};
  });
  SourceRange Span(Text.locationOf(Whole.Begin), Text.locationOf(Whole.End));
  if (SourceLocation Change = U.directives().stateChangeIn(Span);
      Change.isValid())
    return Decline{Reason::MacroDefinition, U.placeOf(Change),
                   "a copy would repeat this directive"};
  for (const Conditional *Group : U.directives().touching(Span))
    if (Span.getEnd() < Group->End)
      return Decline{Reason::ConditionalCode, U.placeOf(Group->begin()),
                     "a conditional cuts through the region"};
  return Refused;
}

void omitEndsOfConditionals(Unit &U, const FileText &Text, RegionText &Result) {
  SourceRange Tokens = Result.Texts.front();
  for (auto [Group, Taken] : U.directives().around(Tokens.getBegin())) {
    if (!llvm::is_contained(U.directives().touching(Tokens), Group))
      continue;
    SourceLocation Rest = Taken + 1 < Group->Branches.size()
                              ? Group->Branches[Taken + 1].Start
                              : Group->End;
    size_t From = Text.all().rfind('\n', *Text.offsetOf(Rest)) + 1;
    size_t To = Text.gaps().after(0, *Text.offsetOf(Group->End) + 1).Offset;
    Result.Omitted.push_back(
        {unsigned(From), unsigned(Text.all().find('\n', To) + 1)});
  }
}

/// Inactive code may map, hide or take the address of one of \p Words.
void addInactiveParts(Unit &U, const FileText &Text,
                      const FunctionDecl &Function, const Stmt &Region,
                      std::vector<SourceRange> &Into) {
  llvm::StringSet<> Words{"_Pragma", "pragma", "omp", "acc"};
  forEachIn(Region, [&](const Stmt &S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
      Words.insert(Name->getDecl()->getNameAsString());
  });
  SourceRange Body =
      U.sources().getExpansionRange(Function.getSourceRange()).getAsRange();
  for (SourceRange Skipped : U.skippedRanges()) {
    if (!Body.fullyContains(Skipped.getBegin()))
      continue;
    Extent Part{*Text.offsetOf(Skipped.getBegin()),
                *Text.offsetOf(Skipped.getEnd())};
    for (const RawToken &Each : tokenise(Text[Part], Comments::Drop))
      if (Each.Kind == RawToken::Word &&
          llvm::any_of(wordsBehind(U, Each.Text),
                       [&](StringRef Word) { return Words.contains(Word); })) {
        Into.emplace_back(Text.locationOf(Part.Begin + Each.Offset));
        break;
      }
  }
}

} // namespace

OrDecline<RegionText> RegionText::of(Unit &U, const FileText &Text,
                                     const FunctionDecl &Function,
                                     const Construct &Region) {
  Place Where = U.placeOf(Region.Directive->getBeginLoc());
  if (std::string Flaw = flawOfFunction(Function); !Flaw.empty())
    return Decline{Reason::UnsupportedRegion, Where, Flaw};
  std::optional<unsigned> Begin = Text.beginOf(*Region.Directive),
                          Last = Text.lastTokenOf(*Region.Directive);
  if (!Begin || !Last || !Text.offsetOf(Function.getBeginLoc()) ||
      !Text.offsetOf(Function.getEndLoc()))
    return Decline{Reason::MacroDefinition, Where,
                   "a macro or another file holds a part of it and more"};

  // Another build may bind the nest to a directive that this one ignores.
  if (Region.Kind == Construct::Nest)
    Begin = Text.startOfOpenMP(*Begin);
  RegionText Result{&Text,
                    &Function,
                    Region.IsOpenACC,
                    Region.isOffload(),
                    Region.Kind == Construct::Nest,
                    {*Begin, Text.gaps().tokensFrom(*Last).front().end()}};
  Result.Texts.emplace_back(Text.locationOf(Result.Whole.Begin),
                            Text.locationOf(*Last));
  if (std::optional<Decline> Refused = findObstacleToCloning(
          U, Function, *Region.Directive, Result.Texts.front()))
    return *Refused;
  if (std::optional<Decline> Refused =
          checkContents(U, Text, Region, Result.Whole))
    return *Refused;

  const Stmt *First = Region.Directive;
  while (constructOf(*First) && !childrenOf(*First).empty())
    First = childrenOf(*First).front();
  Result.Opening = Text.gaps().before(Result.Whole.Begin);
  Result.Closing = Text.gapAfter(
      Text.offsetOf(First->getBeginLoc()).value_or(*Begin), *Last);
  Result.Opening.Indent = Result.Closing.Indent;
  Result.Whole.End = Result.Closing.Offset;
  Result.HasConditionals =
      !U.directives().touching(Result.Texts.front()).empty() ||
      followsInactiveDirective(U, Text, *Begin);
  omitEndsOfConditionals(U, Text, Result);
  if (Result.IsNest)
    llvm::append_range(Result.Omitted, Text.openMPIn(Result.Whole));
  addInactiveParts(U, Text, Function, *Region.Directive, Result.Texts);
  return Result;
}

std::string RegionText::copy(std::vector<Edit> Edits) const {
  const FileText &Text = *File;
  unsigned Begin = IsNest && Text[Whole].starts_with("#")
                       ? Text.openMPIn(Whole).front().Begin
                       : Whole.Begin;
  StringRef Before = Text.all().take_front(Begin);
  StringRef Above = Before.rtrim(" \t");
  for (Extent Each : Omitted)
    if (llvm::none_of(Edits, [&](const Edit &Other) {
          return Other.Offset <= Each.Begin &&
                 Each.End <= Other.Offset + Other.Length;
        }))
      Edits.push_back({Each.Begin, Each.End - Each.Begin});
  for (Edit &Each : Edits)
    Each.Offset -= Begin;
  return (Above.ends_with("\n") ? Before.drop_front(Above.size()).str()
                                : Opening.Indent) +
         applyEdits(Text[{Begin, Whole.End}], std::move(Edits));
}

} // namespace hone::reuse
