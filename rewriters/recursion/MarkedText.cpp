// Marks the cells of a table that the recursion would reach, and fills those.

#include "recursion/TableText.h"

#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace hone::recursion {
namespace {

struct DemandWriter {
  std::string demands(ArrayRef<Demand> All) {
    std::string Lines;
    for (const Demand &Each : All)
      Lines += demand(Each);
    return Lines;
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
      return Written.textOf(
                 *Part.Code,
                 {Written.redirect(*cast<CallExpr>(Part.Code),
                                   Text.NameFor("_mark"), Text.Table)}) +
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
      std::string Header =
          Written.textOf(
              SourceRange(Part.Code->getBeginLoc(),
                          For ? For->getRParenLoc()
                              : cast<WhileStmt>(Part.Code)->getRParenLoc())) +
          " {\n";
      if (const auto *Start =
              For ? dyn_cast_or_null<DeclStmt>(For->getInit()) : nullptr)
        for (const Decl *Each : Start->decls())
          if (!Start->isSingleDecl())
            Header += "(void)sizeof " +
                      cast<NamedDecl>(Each)->getNameAsString() + ";\n";
      return Header + demands(Part.Body) + "}\n";
    }
    case Demand::Block:
      return "{\n" + demands(Part.Body) + "}\n";
    case Demand::Return:
      return "return;\n";
    }
    llvm_unreachable("all kinds are handled");
  }

  TableText &Text;
  Source &Written = Text.Written;
};

} // namespace

std::string writeMarked(TableText &Text) {
  Source &Written = Text.Written;
  const FunctionDecl &Function = Written.Code.Calls.entry();
  const std::string &Table = Text.Table;
  std::string Cell = Text.NameFor("_cell"), At = Text.NameFor("_at"),
              Demand = Text.NameFor("_demand"), Address = "&" + Table;
  std::string Head = Text.head(Written.specifiers(), Cell, "const ");
  std::string Place = "(" + Table + ", " + Text.Here + ")";
  std::string Lookup = Written.resultDeclarator(Text.Known) + ";\n",
              Mark = "hone_mark" + Place + ";\n",
              Start = "hone_table " + Table + ";\n";
  if (Text.Cells.IsChecked) {
    std::string Miss = Text.NameFor("_miss"),
                Spare = Written.freshLocal("spare");
    Lookup += "if (!hone_is_filled" + Place + ")\nreturn " +
              Text.callOf(Miss, "hone_spare(" + Table + ")", false) + ";\n";
    Mark.insert(0, "if (hone_precedes" + Place + ")\n");
    Start = "hone_table " + Table + ", " + Spare + ";\n" + Table +
            ".spare_ = &" + Spare + ";\n";
    // The members of a class need no declarations.
    if (!isa<CXXMethodDecl>(Function))
      Text.Parts.push_back({Head + ";"});
    // Only this function recurs, so that the loops can inline all others.
    Text.define(Text.head("HONE_NOINLINE " + Text.Returns, Miss, "const "),
                "return " + Text.callOf(Cell, Table, false) + ";\n");
  }
  Text.define(Text.head(Text.Returns, At, "const "),
              Lookup + Text.load(Table) + "return " + Text.Known + ";\n");
  std::vector<Edit> Edits;
  for (const CallExpr *Each : Written.Code.Calls.callsIn(*Function.getBody()))
    Edits.push_back(Written.redirect(*Each, At, Table));
  Text.copy(Head, Edits);
  Text.define(Text.head("static void ", Text.NameFor("_mark"), ""), Mark);
  Text.define(Text.head("static void ", Demand, ""),
              DemandWriter{Text}.demands(Text.Cells.Marking.Body));
  // The entry is the last marked cell, so its value is the last one computed.
  return Text.defineFiller(
      Text.NameFor("_table"), Text.Cells.IsChecked, Start, "hone_table_open",
      "hone_mark(" + Address + ", " + Text.Here + ");\nHONE_MARKED_BACKWARDS(" +
          Table + ") {\n" + Text.callOf(Demand, Address, true) +
          ";\n}\nHONE_MARKED_FORWARDS(" + Table + ")" +
          Text.store(Text.callOf(Cell, Address, true)),
      "");
}

} // namespace hone::recursion
