// The functions that mark and fill a table. All take the recursion's own
// parameters, so a call needs only another name and the table.

#include "Guard.h"
#include "recursion/Source.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone::recursion {
namespace {

class TableWriter {
public:
  TableWriter(Source &Written, const TableNames &Names)
      : Written(Written), Entry(Written.Entry), Cells(Written.Found.Cells),
        Function(Written.Code.Calls.entry()), Names(Names),
        Table(Written.freshLocal("table")), Known(Written.freshLocal("value")) {
    std::vector<std::string> Point(3, "0");
    for (auto [Text, Each] : llvm::zip(Point, Cells.Axes))
      Text =
          (Each.Parameter->getType()->isSignedIntegerType() ? "" : "(long)") +
          Each.Parameter->getNameAsString();
    Here = llvm::join(Point, ", ");
  }

  Generated write(StringRef GuardCall, StringRef Result) {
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
      Edits.push_back(redirect(*Each, Names.At));
    Signature Takes = all();
    Takes.add(Written.resultDeclarator("*" + Result.str()), "&" + Result.str());
    // A cell that is compiled with other options must not be inlined by force.
    bool Flattens = Cells.IsChecked && !Written.hasOwnOptions();
    std::vector<std::string> Parts{
        define(head("static " + Written.resultDeclarator("") + " ", Names.At,
                    "const "),
               Lookup),
        Cell + " " + Written.textOf(*Function.getBody(), Edits),
        define(head("static void ", Names.Mark, ""), Mark),
        define(head("static void ", Names.Demand, ""),
               demands(Cells.Marking.Body)),
        Entry.templateHeader() + (Flattens ? "HONE_FLATTEN " : "") +
            "HONE_NOINLINE static int " + Names.Table + Takes.declaration() +
            " {\n" + fill(GuardCall, Result) + "}"};
    // Only this function recurs, so that the loops can inline all others.
    if (Cells.IsChecked)
      Parts.insert(
          Parts.begin(),
          {Cell + ";",
           define(head("HONE_NOINLINE static " + Written.resultDeclarator("") +
                           " ",
                       Names.Miss, "const "),
                  "return " + callOf(Names.Cell, Table, false) + ";\n")});
    return {llvm::join(Parts, "\n\n"),
            Names.Table + Entry.templateArguments() + Takes.call()};
  }

private:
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

  Edit redirect(const CallExpr &Call, const std::string &To) {
    Edit Name =
        Written.replace(Call.getCallee()->getSourceRange(),
                        To + Entry.templateArguments() + "(" + Table + ", ");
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
                                                  Names.Mark)}) +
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
  std::string fill(StringRef GuardCall, StringRef Result) {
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
           Written.resultDeclarator(Known) + " = 0;\nif (!" + GuardCall.str() +
           " || !hone_table_open(" + Address + ", " + Scratch + ", " +
           llvm::join(Axes, ", ") + ", " + llvm::itostr(Kept) + ", sizeof " +
           Known + "))\nreturn 0;\nhone_mark(" + Address + ", " + Here +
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
  const TableNames &Names;
  std::string Table, Known, Here;
};

} // namespace

Generated writeTable(Source &Written, const TableNames &Names,
                     StringRef GuardCall, StringRef Result) {
  return TableWriter(Written, Names).write(GuardCall, Result);
}

} // namespace hone::recursion
