// When a table is built, and how it is filled.
//
// Unless the recursion is sure to reach its cells, a table is built only once a
// copy of the recursion has used up a budget of calls in proportion to them.
// The function changes nothing, so that copy can be given up at any point.

#include "recursion/TableText.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone::recursion {
namespace {

/// The most calls that a frame makes, of the paths that go on after \p All and
/// of those that return within.
std::pair<unsigned, unsigned> callsOf(ArrayRef<Demand> All) {
  constexpr unsigned Many = 1 << 20;
  unsigned Made = 0, Ended = 0;
  for (const Demand &Each : All) {
    if (Each.Kind == Demand::Return)
      return {0, std::max(Ended, Made)};
    auto [Then, ThenEnded] = callsOf(Each.Body);
    auto [Else, ElseEnded] = callsOf(Each.Else);
    if (Each.Kind == Demand::Loop && Then + ThenEnded > 0)
      return {Many, Many};
    Ended = std::max({Ended, Made + ThenEnded, Made + ElseEnded});
    Made += std::max(Then, Else) + (Each.Kind == Demand::Mark);
  }
  return {Made, Ended};
}

std::string lengthOf(const Solution &Found, ArrayRef<unsigned> Axes) {
  Polynomial Sum;
  for (unsigned Each : Axes)
    Sum = Sum + Found.Cells.Axes[Each].Values.High -
          Found.Cells.Axes[Each].Values.Low + 1;
  return "HONE_SIZE(" + Printer(Found.Code->Known)(Sum) + ")";
}

std::string cellsOf(const Solution &Found) {
  std::vector<std::string> Lengths;
  for (unsigned Each : llvm::seq(Found.Cells.Axes.size()))
    Lengths.push_back(lengthOf(Found, Each));
  return llvm::join(Lengths, " * ");
}

/// The logarithm of the most calls that the recursion can make.
std::string depthOf(const Solution &Found) {
  auto [Continuing, Returning] = callsOf(Found.Cells.Marking.Body);
  unsigned Bits = llvm::Log2_32_Ceil(std::max({Continuing, Returning, 2U}));
  if (Found.Cells.Descents.empty())
    return "64";
  return (Bits > 1 ? llvm::utostr(Bits) + " * " : "") +
         lengthOf(Found, Found.Cells.Descents);
}

std::string worthOf(const Solution &Found) {
  const FunctionDecl &Function = Found.Code->Calls.entry();
  // Each cell has a mark, and a value unless only a few rows are kept.
  int64_t Bytes =
      1 + !Found.Cells.Reach * Function.getASTContext()
                                   .getTypeSizeInChars(Function.getReturnType())
                                   .getQuantity();
  std::string Text = "hone_may_repeat(" + depthOf(Found) + ", " +
                     cellsOf(Found) + ", " + llvm::itostr(Bytes) + ")";
  for (unsigned Each : Found.Cells.Ladders)
    Text += " && hone_is_tall(" + lengthOf(Found, Each) + ", " +
            depthOf(Found) + ")";
  return Text;
}

/// Adds the calls that end a frame, alone or with a small number added. They
/// make no tree, and can take any result.
void findLastCalls(const Expr *Result, llvm::DenseSet<const Stmt *> &Into) {
  Result = Result->IgnoreParenImpCasts();
  // A macro may use the same text in other places too.
  if (Result->getBeginLoc().isMacroID())
    return;
  Into.insert(Result);
  auto IsSmall = [](const Expr *E) {
    const auto *Number = dyn_cast<IntegerLiteral>(E->IgnoreParenImpCasts());
    return Number && Number->getValue().ult(100);
  };
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Result)) {
    findLastCalls(Choice->getTrueExpr(), Into);
    findLastCalls(Choice->getFalseExpr(), Into);
  } else if (const auto *Sum = dyn_cast<BinaryOperator>(Result);
             Sum && Sum->getOpcode() == BO_Add) {
    if (IsSmall(Sum->getLHS()) || IsSmall(Sum->getRHS()))
      findLastCalls(IsSmall(Sum->getLHS()) ? Sum->getRHS() : Sum->getLHS(),
                    Into);
  }
}

/// Defines the copy that may make the calls that the macro \p Allows, and
/// returns its call.
std::string writeTrial(TableText &Text, const std::string &Allows) {
  Source &Written = Text.Written;
  const Cycle &Calls = Written.Code.Calls;
  std::string Budget = Written.freshLocal("budget"),
              Counted = Text.NameFor("_counted"),
              Quick = Text.NameFor("_is_quick");
  llvm::DenseSet<const Stmt *> Last;
  forEachIn(*Calls.entry().getBody(), [&](const Stmt &S) {
    if (const auto *Return = dyn_cast<ReturnStmt>(&S))
      findLastCalls(Return->getRetValue(), Last);
  });
  std::vector<Edit> Edits;
  for (const CallExpr *Each : Calls.callsIn(*Calls.entry().getBody())) {
    Edits.push_back(Written.redirect(*Each, Counted, Budget));
    if (Last.contains(Each))
      continue;
    Edits.back().Text.insert(0, "HONE_SPEND(" + Budget + ", ");
    Edits.push_back(Written.replace(Each->getRParenLoc(), "))"));
  }
  Text.copy(Text.Entry.templateHeader() + Written.specifiers() + Counted +
                "(long *" + Budget + ", " +
                llvm::join(Written.signature().Parameters, ", ") + ")",
            Edits);
  Text.Parts.push_back(
      {Text.Entry.templateHeader() + "static int " + Quick +
       Text.Takes.declaration() + " {\nlong " + Budget + " = " + Allows + "(" +
       cellsOf(Written.Found) + ");\n" +
       Text.attempt("if (" + Budget + " >= 0)\n*" + Text.Result + " = " +
                        Text.callOf(Counted, "&" + Budget, false) + ";\n",
                    Budget + " >= 0") +
       "}"});
  return Quick + Text.Entry.templateArguments() + Text.Takes.call();
}

} // namespace

Replacement writeTable(Source &Written,
                       llvm::function_ref<std::string(StringRef)> NameFor) {
  TableText Text(Written, NameFor);
  const Table &Cells = Text.Cells;
  Replacement Made{
      .Result =
          PassedVariable{Written.resultDeclarator(Text.Result), Text.Result},
      .Worth = worthOf(Written.Found)};
  // A sweep's proof is for the helpers as they are.
  std::optional<std::vector<const FunctionDecl *>> Helpers =
      Cells.Whole ? watchable(Written, Cells.Whole->Helpers) : std::nullopt;
  std::string Swept = Helpers ? writeSweep(Text) : "";
  if (Swept.empty()) {
    Made.Call = writeMarked(Text);
    Made.Trial = writeTrial(Text, "HONE_BUDGET");
  } else {
    Made.Absorbed = std::move(*Helpers);
    // A sweep gives up at a call that the table lacks.
    Made.Call = Cells.IsChecked ? "(" + Swept + " || " + writeMarked(Text) + ")"
                                : Swept;
    bool IsQuick = Cells.IsChecked ? !Cells.Whole->Slides.empty()
                                   : Cells.Whole->splitsRows();
    if (!Cells.Whole->WastesNothing)
      Made.Trial =
          writeTrial(Text, IsQuick ? "HONE_SMALL_BUDGET" : "HONE_BUDGET");
  }
  Made.Definitions = std::move(Text.Parts);
  return Made;
}

std::string testOfTable(const Solution &Found) {
  SmallVector<std::string> Tests;
  for (AtomId Id : Found.Guard.Wide)
    Tests.push_back("HONE_SMALL(" + Found.Code->Known[Id].Name + ")");
  if (!Found.Cells.Descents.empty())
    Tests.push_back("HONE_IS_DEEP(" + depthOf(Found) + ")");
  return Tests.empty() ? "1" : llvm::join(Tests, " && ");
}

} // namespace hone::recursion
