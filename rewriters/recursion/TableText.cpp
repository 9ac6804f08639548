// The functions that mark and fill a table. All take the recursion's own
// parameters, so a call needs only another name and the table.
//
// A table is built only once a copy of the recursion has used up a budget of
// calls in proportion to its cells. The function changes nothing, so that copy
// can be given up at any point.

#include "recursion/Source.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone::recursion {
namespace {

struct TableNames {
  std::string Table, Cell, At, Mark, Demand, Miss, Counted, Quick;
};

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

class TableWriter {
public:
  TableWriter(Source &Written, TableNames Names)
      : Written(Written), Entry(Written.Entry), Cells(Written.Found.Cells),
        Function(Written.Code.Calls.entry()), Names(std::move(Names)),
        Table(Written.freshLocal("table")), Known(Written.freshLocal("value")) {
    std::vector<std::string> Point(3, "0");
    for (auto [Text, Each] : llvm::zip(Point, Cells.Axes))
      Text =
          (Each.Parameter->getType()->isSignedIntegerType() ? "" : "(long)") +
          Each.Parameter->getNameAsString();
    Here = llvm::join(Point, ", ");
  }

  Replacement write() {
    std::string Result = Written.freshLocal("result");
    std::string Cell = head(Written.specifiers(), Names.Cell, "const ");
    std::string Lookup = Written.resultDeclarator(Known) + ";\n";
    if (Cells.IsChecked)
      Lookup += "if (!hone_is_filled(" + Table + ", " + Here + "))\nreturn " +
                callOf(Names.Miss, "hone_spare(" + Table + ")", false) + ";\n";
    Lookup += "__builtin_memcpy(&" + Known + ", hone_cell(" + Table + ", " +
              Here + ", sizeof " + Known + "), sizeof " + Known +
              ");\nreturn " + Known + ";\n";
    std::string Mark =
        (Cells.IsChecked ? "if (hone_precedes(" + Table + ", " + Here + "))\n"
                         : "") +
        "hone_mark(" + Table + ", " + Here + ");\n";
    std::vector<Edit> Edits;
    for (const CallExpr *Each : Written.Code.Calls.callsIn(*Function.getBody()))
      Edits.push_back(redirect(*Each, Names.At, Table));
    Signature Takes = all();
    Takes.add(Written.resultDeclarator("*" + Result), "&" + Result);
    // A cell that is compiled with other options must not be inlined by force.
    bool Flattens = Cells.IsChecked && !Written.hasOwnOptions();
    std::vector<Piece> Parts{
        {define(head("static " + Written.resultDeclarator("") + " ", Names.At,
                     "const "),
                Lookup)},
        copyOf(Cell, Edits),
        {define(head("static void ", Names.Mark, ""), Mark)},
        {define(head("static void ", Names.Demand, ""),
                demands(Cells.Marking.Body))},
        {Entry.templateHeader() + (Flattens ? "HONE_FLATTEN " : "") +
         "HONE_NOINLINE static int " + Names.Table + Takes.declaration() +
         " {\n" + fill(Result) + "}"}};
    // Only this function recurs, so that the loops can inline all others.
    if (Cells.IsChecked)
      Parts.insert(Parts.begin(),
                   {Piece{Cell + ";"},
                    Piece{define(head("HONE_NOINLINE static " +
                                          Written.resultDeclarator("") + " ",
                                      Names.Miss, "const "),
                                 "return " + callOf(Names.Cell, Table, false) +
                                     ";\n")}});
    addTrial(Parts, Takes, Result);
    std::string Arguments = Entry.templateArguments() + Takes.call();
    return {Parts, Names.Table + Arguments,
            PassedVariable{Written.resultDeclarator(Result), Result},
            Names.Quick + Arguments, worthOf(Written.Found)};
  }

private:
  Piece copyOf(const std::string &Head, const std::vector<Edit> &Edits) {
    return {Head + " {\n" + CloneHere.str() + "\n}",
            Entry.gapBeforeBody().Indent +
                Written.textOf(*Function.getBody(), Edits)};
  }

  void addTrial(std::vector<Piece> &Parts, const Signature &Takes,
                const std::string &Result) {
    std::string Budget = Written.freshLocal("budget");
    llvm::DenseSet<const Stmt *> Last;
    forEachIn(*Function.getBody(), [&](const Stmt &S) {
      if (const auto *Return = dyn_cast<ReturnStmt>(&S))
        findLastCalls(Return->getRetValue(), Last);
    });
    std::vector<Edit> Edits;
    for (const CallExpr *Each :
         Written.Code.Calls.callsIn(*Function.getBody())) {
      Edits.push_back(redirect(*Each, Names.Counted, Budget));
      if (Last.contains(Each))
        continue;
      Edits.back().Text.insert(0, "HONE_SPEND(" + Budget + ", ");
      Edits.push_back(Written.replace(Each->getRParenLoc(), "))"));
    }
    Parts.push_back(copyOf(Entry.templateHeader() + Written.specifiers() +
                               Names.Counted + "(long *" + Budget + ", " +
                               Entry.parameters() + ")",
                           Edits));
    Parts.push_back({Entry.templateHeader() + "static int " + Names.Quick +
                     Takes.declaration() + " {\nlong " + Budget +
                     " = HONE_BUDGET(" + cellsOf(Written.Found) + ");\nif (" +
                     Budget + " >= 0)\n*" + Result + " = " +
                     callOf(Names.Counted, "&" + Budget, false) + ";\nreturn " +
                     Budget + " >= 0;\n}"});
  }

  Signature all() const {
    Signature Result;
    for (unsigned I : llvm::seq(Function.getNumParams()))
      Result.add(Entry.parameter(I), Entry.nameOf(I));
    return Result;
  }

  std::string head(const std::string &Specifiers, const std::string &Name,
                   StringRef Qualifier) const {
    return Entry.templateHeader() + Specifiers + Name + "(" + Qualifier.str() +
           "hone_table *" + Table + ", " + llvm::join(all().Parameters, ", ") +
           ")";
  }

  std::string define(const std::string &Head, const std::string &Body) const {
    std::set<std::string> Read = wordsOf(Written.U, Body, /*Expanded=*/false);
    std::vector<std::string> Unused;
    for (const std::string &Each : all().Arguments)
      if (!Read.contains(Each))
        Unused.push_back("(void)" + Each);
    return Head + " {\n" +
           (Unused.empty() ? "" : llvm::join(Unused, ", ") + ";\n") + Body +
           "}";
  }

  /// With \p AtCurrent, for the table's current cell.
  std::string callOf(const std::string &Name, const std::string &First,
                     bool AtCurrent) {
    Signature Call = all();
    for (auto [Index, Axis] : llvm::enumerate(Cells.Axes))
      if (AtCurrent)
        Call.Arguments[Axis.Parameter->getFunctionScopeIndex()] =
            "(" +
            Written.declarator(
                Written.typeOf(*Axis.Parameter).getUnqualifiedType(), "") +
            ")" + current(Index);
    Call.Arguments.insert(Call.Arguments.begin(), First);
    return Name + Entry.templateArguments() + Call.call();
  }

  std::string current(size_t Axis) const {
    return Axis < Cells.Axes.size()
               ? std::string("HONE_AT_") + "XYZ"[Axis] + "(" + Table + ")"
               : "0";
  }

  Edit redirect(const CallExpr &Call, const std::string &To,
                const std::string &First) {
    Edit Name =
        Written.replace(Call.getCallee()->getSourceRange(),
                        To + Entry.templateArguments() + "(" + First + ", ");
    ArrayRef<RawToken> After =
        Written.File.gaps().tokensFrom(Name.Offset + Name.Length);
    if (After.empty() || !After.front().is("(") ||
        llvm::any_of(Call.arguments(), llvm::IsaPred<CXXDefaultArgExpr>) ||
        (Call.getCallee()->getBeginLoc().isMacroID() &&
         !Written.U.sources().isMacroArgExpansion(
             Call.getCallee()->getBeginLoc())))
      Written.refuse(Reason::MacroDefinition, Call.getBeginLoc(),
                     "a macro or a default writes part of this call");
    else
      Name.Length = After.front().end() - Name.Offset;
    return Name;
  }

  std::string demands(ArrayRef<Demand> All) {
    std::string Text;
    for (const Demand &Each : All)
      Text += demand(Each);
    return Text;
  }

  std::string demand(const Demand &Part) {
    switch (Part.Kind) {
    case Demand::Copy:
      return Written.statementOf(*Part.Code);
    case Demand::Declare:
      return Written.declarator(Written.typeOf(*Part.Variable),
                                Part.Variable->getName()) +
             (Part.Code ? " = " + Written.textOf(*Part.Code) : "") + ";\n";
    case Demand::Mark:
      return Written.textOf(*Part.Code, {redirect(*cast<CallExpr>(Part.Code),
                                                  Names.Mark, Table)}) +
             ";\n";
    case Demand::Branch:
      if (Part.Else.empty() && Part.Body.size() == 1 &&
          (Part.Body.front().Kind == Demand::Mark ||
           Part.Body.front().Kind == Demand::Return))
        return "if (" + Written.textOf(*Part.Code) + ")\n" + demands(Part.Body);
      return "if (" + Written.textOf(*Part.Code) + ") {\n" +
             demands(Part.Body) + "}" +
             (Part.Else.empty() ? "" : " else {\n" + demands(Part.Else) + "}") +
             "\n";
    case Demand::Loop: {
      const auto *For = dyn_cast<ForStmt>(Part.Code);
      Edit Header =
          Written.replace({Part.Code->getBeginLoc(),
                           For ? For->getRParenLoc()
                               : cast<WhileStmt>(Part.Code)->getRParenLoc()},
                          "");
      std::string Text =
          Written.File.all().substr(Header.Offset, Header.Length).str() +
          " {\n";
      if (const auto *Start =
              For ? dyn_cast_or_null<DeclStmt>(For->getInit()) : nullptr)
        for (const Decl *Each : Start->decls())
          if (!Start->isSingleDecl())
            Text += "(void)sizeof " + cast<NamedDecl>(Each)->getNameAsString() +
                    ";\n";
      return Text + demands(Part.Body) + "}\n";
    }
    case Demand::Block:
      return "{\n" + demands(Part.Body) + "}\n";
    case Demand::Return:
      return "return;\n";
    }
    llvm_unreachable("all kinds are handled");
  }

  // The entry is the last marked cell, so its value is the last one computed.
  std::string fill(StringRef Result) {
    Printer Print(Written.Code.Known);
    std::vector<std::string> Axes;
    for (const Table::Axis &Each : Cells.Axes) {
      auto [Low, High] = Each.Values;
      Axes.push_back("hone_along(" +
                     (Each.EndsLow ? Print(Low) + ", 1, " + Print(High)
                                   : Print(High) + ", -1, " + Print(Low)) +
                     ")");
    }
    Axes.resize(3, "HONE_NO_AXIS");
    std::string Scratch = Written.freshLocal("scratch"), Address = "&" + Table;
    int64_t Kept = Cells.Reach ? llvm::PowerOf2Ceil(*Cells.Reach + 1) - 1 : -1;
    std::string Tables = "hone_table " + Table + ";\n";
    if (Cells.IsChecked) {
      std::string Spare = Written.freshLocal("spare");
      Tables = "hone_table " + Table + ", " + Spare + ";\n" + Table +
               ".spare_ = &" + Spare + ";\n";
    }
    return "long " + Scratch + "[HONE_SCRATCH];\n" + Tables +
           Written.resultDeclarator(Known) + " = 0;\nif (!hone_table_open(" +
           Address + ", " + Scratch + ", " + llvm::join(Axes, ", ") + ", " +
           llvm::itostr(Kept) + ", sizeof " + Known +
           "))\nreturn 0;\nhone_mark(" + Address + ", " + Here +
           ");\nHONE_MARKED_BACKWARDS(" + Table + ") {\n" +
           callOf(Names.Demand, Address, true) + ";\n}\nHONE_MARKED_FORWARDS(" +
           Table + ") {\n" + Known + " = " + callOf(Names.Cell, Address, true) +
           ";\n__builtin_memcpy(hone_cell(" + Address + ", " + current(0) +
           ", " + current(1) + ", " + current(2) + ", sizeof " + Known +
           "), &" + Known + ", sizeof " + Known + ");\n}\nhone_table_close(" +
           Address + ");\n*" + Result.str() + " = " + Known + ";\nreturn 1;\n";
  }

  Source &Written;
  const FunctionText &Entry;
  const recursion::Table &Cells;
  const FunctionDecl &Function;
  TableNames Names;
  std::string Table, Known, Here;
};

} // namespace

Replacement writeTable(Source &Written,
                       llvm::function_ref<std::string(StringRef)> NameFor) {
  return TableWriter(Written,
                     {NameFor("_table"), NameFor("_cell"), NameFor("_at"),
                      NameFor("_mark"), NameFor("_demand"), NameFor("_miss"),
                      NameFor("_counted"), NameFor("_is_quick")})
      .write();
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
