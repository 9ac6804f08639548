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
  std::string Table, Cell, At, Mark, Demand, Miss, Counted, Quick, Sweep, Entry,
      Read;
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

/// The edits that a sweep needs. Nothing if there is none, or a macro hides an
/// operator.
std::optional<std::vector<Edit>> wrapsOf(const Source &Written) {
  if (!Written.Found.Cells.Whole)
    return std::nullopt;
  // A macro may repeat its argument, and operands may start at one place.
  std::set<unsigned> Done;
  std::map<unsigned, std::string> Inserted;
  std::vector<Edit> Edits;
  for (const BinaryOperator *Each : Written.Found.Cells.Whole->Wrapped) {
    auto Whole = Written.File.extentOf(Each->getSourceRange()),
         Left = Written.File.extentOf(Each->getLHS()->getSourceRange()),
         Right = Written.File.extentOf(Each->getRHS()->getSourceRange());
    if (!Whole || !Left || !Right || Left->End >= Right->Begin ||
        Written.File[{Left->End, Right->Begin}].trim() != Each->getOpcodeStr())
      return std::nullopt;
    if (!Done.insert(Right->Begin).second)
      continue;
    Inserted[Whole->Begin] += "HONE_WRAP((";
    Inserted[Whole->End] += "))";
    Edits.push_back({Left->End, Right->Begin - Left->End,
                     "), " + Each->getOpcodeStr().str() + ", ("});
  }
  for (const auto &[Offset, Text] : Inserted)
    Edits.push_back({Offset, 0, Text});
  return Edits;
}

class TableWriter {
public:
  TableWriter(Source &Written, TableNames Names)
      : Written(Written), Entry(Written.Entry), Cells(Written.Found.Cells),
        Function(Written.Code.Calls.entry()), Names(std::move(Names)),
        Table(Written.freshLocal("table")), Known(Written.freshLocal("value")),
        Result(Written.freshLocal("result")),
        Scratch(Written.freshLocal("scratch")),
        Error(Written.freshLocal("error")) {
    std::vector<std::string> Point(3, "0");
    for (auto [Text, Each] : llvm::zip(Point, Cells.Axes))
      Text =
          (Each.Parameter->getType()->isSignedIntegerType() ? "" : "(long)") +
          Each.Parameter->getNameAsString();
    Here = llvm::join(Point, ", ");
  }

  Replacement write() {
    Signature Takes = all();
    Takes.add(Written.resultDeclarator("*" + Result), "&" + Result);
    std::string Arguments = Entry.templateArguments() + Takes.call();
    Replacement Made{
        .Result = PassedVariable{Written.resultDeclarator(Result), Result},
        .Worth = worthOf(Written.Found)};
    std::optional<std::vector<Edit>> Wraps = wrapsOf(Written);
    if (Wraps) {
      addSweep(Takes, *Wraps);
      Made.Call = Names.Sweep + Arguments;
    }
    // A sweep gives up at a call that the table lacks.
    if (!Wraps || Cells.IsChecked) {
      addMarked(Takes);
      Made.Call = Wraps
                      ? "(" + Made.Call + " || " + Names.Table + Arguments + ")"
                      : Names.Table + Arguments;
    }
    if (!Wraps || !Cells.Whole->WastesNothing) {
      addTrial(Takes);
      Made.Trial = Names.Quick + Arguments;
    }
    Made.Definitions = std::move(Parts);
    return Made;
  }

private:
  Piece copyOf(const std::string &Head, const std::vector<Edit> &Edits) {
    return {Head + " {\n" + CloneHere.str() + "\n}",
            Entry.gapBeforeBody().Indent +
                Written.textOf(*Function.getBody(), Edits)};
  }

  std::vector<Edit> redirectAll(const std::string &To,
                                const std::string &First) {
    std::vector<Edit> Edits;
    for (const CallExpr *Each : Written.Code.Calls.callsIn(*Function.getBody()))
      Edits.push_back(Written.redirect(*Each, To, First));
    return Edits;
  }

  /// Statements that return the value of the cell at the parameters.
  std::string lookup() const {
    return "__builtin_memcpy(&" + Known + ", hone_cell(" + Table + ", " + Here +
           ", sizeof " + Known + "), sizeof " + Known + ");\nreturn " + Known +
           ";\n";
  }

  void addFiller(const std::string &Name, const Signature &Takes, bool Flattens,
                 const std::string &Body) {
    // A cell that is compiled with other options must not be inlined by force.
    Parts.push_back(
        {Entry.templateHeader() +
         (Flattens && !Written.hasOwnOptions() ? "HONE_FLATTEN " : "") +
         "HONE_NOINLINE static int " + Name + Takes.declaration() + " {\n" +
         Body + "}"});
  }

  void addMarked(const Signature &Takes) {
    std::string Returns = "static " + Written.resultDeclarator("") + " ";
    std::string Cell = head(Written.specifiers(), Names.Cell, "const ");
    std::string Lookup = Written.resultDeclarator(Known) + ";\n";
    std::string Mark = "hone_mark(" + Table + ", " + Here + ");\n";
    std::string Tables = "hone_table " + Table + ";\n", Address = "&" + Table;
    if (Cells.IsChecked) {
      Lookup += "if (!hone_is_filled(" + Table + ", " + Here + "))\nreturn " +
                callOf(Names.Miss, "hone_spare(" + Table + ")", false) + ";\n";
      Mark.insert(0, "if (hone_precedes(" + Table + ", " + Here + "))\n");
      std::string Spare = Written.freshLocal("spare");
      Tables = "hone_table " + Table + ", " + Spare + ";\n" + Table +
               ".spare_ = &" + Spare + ";\n";
      // The members of a class need no declarations.
      if (!isa<CXXMethodDecl>(Function))
        Parts.push_back({Cell + ";"});
      // Only this function recurs, so that the loops can inline all others.
      Parts.push_back(
          {define(head("HONE_NOINLINE " + Returns, Names.Miss, "const "),
                  "return " + callOf(Names.Cell, Table, false) + ";\n")});
    }
    llvm::append_values(
        Parts,
        Piece{define(head(Returns, Names.At, "const "), Lookup + lookup())},
        copyOf(Cell, redirectAll(Names.At, Table)),
        Piece{define(head("static void ", Names.Mark, ""), Mark)},
        Piece{define(head("static void ", Names.Demand, ""),
                     demands(Cells.Marking.Body))});
    addFiller(Names.Table, Takes, Cells.IsChecked,
              fill(Tables, "hone_table_open",
                   "hone_mark(" + Address + ", " + Here +
                       ");\nHONE_MARKED_BACKWARDS(" + Table + ") {\n" +
                       callOf(Names.Demand, Address, true) +
                       ";\n}\nHONE_MARKED_FORWARDS(" + Table + ")",
                   callOf(Names.Cell, Address, true), ""));
  }

  void addSweep(const Signature &Takes, std::vector<Edit> Edits) {
    std::string Holds = Cells.IsChecked ? Written.freshLocal("complete") : "";
    std::string Extra = Cells.IsChecked ? "int *" + Holds + ", " : "";
    std::string Lookup = Written.resultDeclarator(Known) + ";\n";
    std::string Start = "hone_table " + Table + ";\n", Passed = Table,
                First = "&" + Table;
    if (Cells.IsChecked) {
      Lookup += "if (!hone_precedes(" + Table + ", " + Here + ")) {\n*" +
                Holds + " = 0;\nreturn 0;\n}\n";
      Start += "int " + Holds + " = 1;\n";
      Passed += ", " + Holds;
      First += ", &" + Holds;
    }
    if (!Cells.Whole->When.isAlways())
      Start += "if (!(" + Printer(Written.Code.Known)(Cells.Whole->When) +
               "))\nreturn 0;\n";
    llvm::append_range(Edits, redirectAll(Names.Read, Passed));
    llvm::append_values(
        Parts,
        Piece{define(head("static " + Written.resultDeclarator("") + " ",
                          Names.Read, "const ", Extra),
                     Lookup + lookup())},
        copyOf(head(Written.specifiers(), Names.Entry, "const ", Extra),
               Edits));
    addFiller(Names.Sweep, Takes, true,
              fill(Start, "hone_sweep_open",
                   "HONE_EVERY_CELL(" + Table + ", " +
                       (Holds.empty() ? "1" : Holds) + ")",
                   callOf(Names.Entry, First, true), Holds));
  }

  /// Statements that run \p Work and return \p Holds, or 1 if that is "". If
  /// errno is watched they fail where \p Work sets it, and the original runs.
  std::string attempt(const std::string &Work, const std::string &Cleanup,
                      const std::string &Holds) {
    if (!Cells.WatchesErrno)
      return Work + Cleanup + "return " + (Holds.empty() ? "1" : Holds) + ";\n";
    return "const int " + Error + " = hone_errno_open();\n" + Work + Cleanup +
           "return hone_errno_close(" + Error + ")" +
           (Holds.empty() ? "" : " && " + Holds) + ";\n";
  }

  void addTrial(const Signature &Takes) {
    std::string Budget = Written.freshLocal("budget");
    llvm::DenseSet<const Stmt *> Last;
    forEachIn(*Function.getBody(), [&](const Stmt &S) {
      if (const auto *Return = dyn_cast<ReturnStmt>(&S))
        findLastCalls(Return->getRetValue(), Last);
    });
    std::vector<Edit> Edits;
    for (const CallExpr *Each :
         Written.Code.Calls.callsIn(*Function.getBody())) {
      Edits.push_back(Written.redirect(*Each, Names.Counted, Budget));
      if (Last.contains(Each))
        continue;
      Edits.back().Text.insert(0, "HONE_SPEND(" + Budget + ", ");
      Edits.push_back(Written.replace(Each->getRParenLoc(), "))"));
    }
    Parts.push_back(copyOf(Entry.templateHeader() + Written.specifiers() +
                               Names.Counted + "(long *" + Budget + ", " +
                               llvm::join(all().Parameters, ", ") + ")",
                           Edits));
    Parts.push_back(
        {Entry.templateHeader() + "static int " + Names.Quick +
         Takes.declaration() + " {\nlong " + Budget + " = HONE_BUDGET(" +
         cellsOf(Written.Found) + ");\n" +
         attempt("if (" + Budget + " >= 0)\n*" + Result + " = " +
                     callOf(Names.Counted, "&" + Budget, false) + ";\n",
                 "", Budget + " >= 0") +
         "}"});
  }

  Signature all() const { return Written.signature(); }

  std::string head(const std::string &Specifiers, const std::string &Name,
                   StringRef Qualifier, const std::string &Extra = "") const {
    return Entry.templateHeader() + Specifiers + Name + "(" + Qualifier.str() +
           "hone_table *" + Table + ", " + Extra +
           llvm::join(all().Parameters, ", ") + ")";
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
        Call.Arguments[Written.Object.has_value() +
                       Axis.Parameter->getFunctionScopeIndex()] =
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
      return Written.textOf(*Part.Code,
                            {Written.redirect(*cast<CallExpr>(Part.Code),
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
      std::string Text =
          Written.textOf(
              SourceRange(Part.Code->getBeginLoc(),
                          For ? For->getRParenLoc()
                              : cast<WhileStmt>(Part.Code)->getRParenLoc())) +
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

  /// After \p Start and a call of \p Open, \p Loops lead to the cells that get
  /// \p Value. No callee comes after the entry, so its value is the last one.
  std::string fill(const std::string &Start, const std::string &Open,
                   const std::string &Loops, const std::string &Value,
                   const std::string &Holds) {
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
    std::string Address = "&" + Table;
    int64_t Kept = Cells.Reach ? llvm::PowerOf2Ceil(*Cells.Reach + 1) - 1 : -1;
    return "long " + Scratch + "[HONE_SCRATCH];\n" +
           Written.resultDeclarator(Known) + " = 0;\n" + Start + "if (!" +
           Open + "(" + Address + ", " + Scratch + ", " +
           llvm::join(Axes, ", ") + ", " + llvm::itostr(Kept) + ", sizeof " +
           Known + "))\nreturn 0;\n" +
           attempt(Loops + " {\n" + Known + " = " + Value +
                       ";\n__builtin_memcpy(hone_cell(" + Address + ", " +
                       current(0) + ", " + current(1) + ", " + current(2) +
                       ", sizeof " + Known + "), &" + Known + ", sizeof " +
                       Known + ");\n}\n*" + Result + " = " + Known + ";\n",
                   "hone_table_close(" + Address + ");\n", Holds);
  }

  Source &Written;
  const FunctionText &Entry;
  const recursion::Table &Cells;
  const FunctionDecl &Function;
  TableNames Names;
  std::string Table, Known, Result, Scratch, Error, Here;
  std::vector<Piece> Parts;
};

} // namespace

Replacement writeTable(Source &Written,
                       llvm::function_ref<std::string(StringRef)> NameFor) {
  return TableWriter(Written,
                     {NameFor("_table"), NameFor("_cell"), NameFor("_at"),
                      NameFor("_mark"), NameFor("_demand"), NameFor("_miss"),
                      NameFor("_counted"), NameFor("_is_quick"),
                      NameFor("_sweep"), NameFor("_entry"), NameFor("_read")})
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
