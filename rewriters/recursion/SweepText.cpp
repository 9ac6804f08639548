// Fills every cell of a table, row by row.

#include "recursion/TableText.h"

using namespace clang;

namespace hone::recursion {

/// The edits to the cell's tests and arithmetic. Nothing if a macro or a
/// comment hides an operator.
static std::optional<std::vector<Edit>>
editsOf(const Source &Written, const Sweep &Whole, const std::string &Pass) {
  const reuse::FileText &File = Written.File;
  // A macro may repeat its argument, and operands may start at one place.
  std::set<unsigned> Done;
  std::map<unsigned, std::string> Inserted;
  std::vector<Edit> Edits;
  for (auto [If, Holds] : Whole.Settles) {
    Inserted[*File.offsetOf(If->getLParenLoc()) + 1] =
        "HONE_SETTLES(" + Pass + (Holds ? ", 1, " : ", 0, ");
    Inserted[*File.offsetOf(If->getRParenLoc())] = ")";
  }
  for (const BinaryOperator *Each : Whole.Wrapped) {
    auto All = File.extentOf(Each->getSourceRange()),
         Left = File.extentOf(Each->getLHS()->getSourceRange()),
         Right = File.extentOf(Each->getRHS()->getSourceRange());
    if (!All || !Left || !Right || Left->End >= Right->Begin ||
        File[{Left->End, Right->Begin}].trim() != Each->getOpcodeStr())
      return std::nullopt;
    if (!Done.insert(Right->Begin).second)
      continue;
    Inserted[All->Begin] += llvm::is_contained(Whole.Slides, Each)
                                ? "HONE_SLIDE(" + Pass + ", ("
                                : "HONE_WRAP((";
    Inserted[All->End] += "))";
    Edits.push_back({Left->End, Right->Begin - Left->End,
                     "), " + Each->getOpcodeStr().str() + ", ("});
  }
  for (const auto &[Offset, Text] : Inserted)
    Edits.push_back({Offset, 0, Text});
  return Edits;
}

/// The cells of one row. The settled ones count in the parameter's own type,
/// which compilers know not to wrap.
static std::string columnsOf(TableText &Text, const std::string &Cell,
                             const std::string &Pass) {
  std::string First = "&" + Text.Table + (Pass.empty() ? "" : ", &" + Pass);
  std::string Plain = Text.store(Text.callOf(Cell, First, true));
  if (!Text.Cells.Whole->splitsRows())
    return "HONE_COLUMNS(" + Text.Table + ")" + Plain;
  const Table::Axis &Columns = Text.Cells.Axes.back();
  std::string Both = "(" + Text.Table + ", " + Pass + ")",
              At = Text.Written.freshLocal("column"),
              Type = Text.typeOf(Columns);
  return "HONE_FIRST_COLUMNS" + Both + Plain + Type + " " + At + " = (" + Type +
         ")(" + Text.current(1) + (Columns.EndsLow ? " - 1" : " + 1") +
         ");\nHONE_SETTLED_COLUMNS" + Both +
         Text.store(Text.callOf(Cell, First, true,
                                (Columns.EndsLow ? "++" : "--") + At));
}

std::string writeSweep(TableText &Text) {
  Source &Written = Text.Written;
  if (!Text.Cells.Whole)
    return "";
  const Sweep &Whole = *Text.Cells.Whole;
  bool IsChecked = Text.Cells.IsChecked;
  std::string Pass =
      IsChecked || Whole.splitsRows() ? Written.freshLocal("pass") : "";
  std::optional<std::vector<Edit>> Edits = editsOf(Written, Whole, Pass);
  if (!Edits)
    return "";

  const std::string &Table = Text.Table;
  std::string Extra = Pass.empty() ? "" : "hone_pass *" + Pass + ", ";
  std::string Declare = Written.resultDeclarator(Text.Known) + ";\n",
              Lookup = Text.load(Table) + "return " + Text.Known + ";\n";
  std::set<bool> Kinds;
  for (const Call &Made : Written.Code.Paths.front().Calls) {
    Kinds.insert(Made.isExact());
    Edits->push_back(
        Made.isExact()
            ? Written.redirect(*Made.Source, Text.NameFor("_read"), Table)
            : Written.redirect(*Made.Source, Text.NameFor("_seek"),
                               Table + ", " + Pass));
  }
  if (Kinds.contains(true))
    Text.define(Text.head(Text.Returns, Text.NameFor("_read"), "const "),
                Declare + Lookup);
  if (Kinds.contains(false))
    Text.define(Text.head(Text.Returns, Text.NameFor("_seek"), "const ", Extra),
                Declare + "if (!" +
                    (Whole.Slides.empty() ? "hone_has(" : "hone_keeps(") +
                    Table + ", " + Pass + ", " + Text.Here + "))\nreturn 0;\n" +
                    Lookup);
  std::string Cell = Text.NameFor("_entry");
  Text.copy(Text.head(Written.specifiers(), Cell, "const ", Extra), *Edits);

  std::string Start = "hone_table " + Table + ";\n";
  if (!Pass.empty())
    Start += "hone_pass " + Pass + " = {1, 0, 0};\n";
  if (!Whole.When.isAlways())
    Start +=
        "if (!(" + Printer(Written.Code.Known)(Whole.When) + "))\nreturn 0;\n";
  std::string Holds = IsChecked ? Pass + ".complete_" : "";
  return Text.defineFiller(
      Text.NameFor("_sweep"), /*Flattens=*/true, Start, "hone_sweep_open",
      "HONE_ROWS_WHILE(" + Table + ", " + (IsChecked ? Holds : "1") + ") {\n" +
          columnsOf(Text, Cell, Pass) + "}\n" +
          (IsChecked ? "if (" + Holds + ")\n" : "") + Text.load("&" + Table),
      Holds);
}

} // namespace hone::recursion
