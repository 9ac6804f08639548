#include "recursion/TableText.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone::recursion {

TableText::TableText(Source &Written,
                     llvm::function_ref<std::string(StringRef)> NameFor)
    : Written(Written), Entry(Written.Entry), Cells(Written.Found.Cells),
      NameFor(NameFor), Table(Written.freshLocal("table")),
      Known(Written.freshLocal("value")), Result(Written.freshLocal("result")),
      Scratch(Written.freshLocal("scratch")),
      Error(Written.freshLocal("error")),
      Returns("static " + Written.resultDeclarator("") + " "),
      Takes(Written.signature()) {
  std::vector<std::string> Point(3, "0");
  for (auto [Text, Each] : llvm::zip(Point, Cells.Axes))
    Text = (Each.Parameter->getType()->isSignedIntegerType() ? "" : "(long)") +
           Each.Parameter->getNameAsString();
  Here = llvm::join(Point, ", ");
  Takes.add(Written.resultDeclarator("*" + Result), "&" + Result);
}

std::string TableText::head(const std::string &Specifiers,
                            const std::string &Name, StringRef Qualifier,
                            const std::string &Extra) const {
  return Entry.templateHeader() + Specifiers + Name + "(" + Qualifier.str() +
         "hone_table *" + Table + ", " + Extra +
         llvm::join(Written.signature().Parameters, ", ") + ")";
}

void TableText::define(const std::string &Head, const std::string &Body) {
  std::set<std::string> Read = wordsOf(Written.U, Body, /*Expanded=*/false);
  std::vector<std::string> Unused;
  for (const std::string &Each : Written.signature().Arguments)
    if (!Read.contains(Each))
      Unused.push_back("(void)" + Each);
  Parts.push_back({Head + " {\n" +
                   (Unused.empty() ? "" : llvm::join(Unused, ", ") + ";\n") +
                   Body + "}"});
}

void TableText::copy(const std::string &Head, const std::vector<Edit> &Edits) {
  Parts.push_back(
      {Head + " {\n" + CloneHere.str() + "\n}",
       Entry.gapBeforeBody().Indent +
           Written.textOf(*Written.Code.Calls.entry().getBody(), Edits)});
}

std::string TableText::defineFiller(const std::string &Name, bool Flattens,
                                    const std::string &Start,
                                    const std::string &Open,
                                    const std::string &Loops,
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
  int64_t Kept = Cells.Reach ? llvm::PowerOf2Ceil(*Cells.Reach + 1) - 1 : -1;
  // A cell that is compiled with other options must not be inlined by force.
  Parts.push_back(
      {Entry.templateHeader() +
       (Flattens && !Written.hasOwnOptions() ? "HONE_FLATTEN " : "") +
       "HONE_NOINLINE static int " + Name + Takes.declaration() + " {\nlong " +
       Scratch + "[HONE_SCRATCH];\n" + Written.resultDeclarator(Known) +
       " = 0;\n" + Start + "if (!" + Open + "(&" + Table + ", " + Scratch +
       ", " + llvm::join(Axes, ", ") + ", " + llvm::itostr(Kept) + ", sizeof " +
       Known + "))\nreturn 0;\n" +
       attempt(Loops + "hone_table_close(&" + Table + ");\n*" + Result + " = " +
                   Known + ";\n",
               Holds) +
       "}"});
  return Name + Entry.templateArguments() + Takes.call();
}

std::string TableText::callOf(const std::string &Name, const std::string &First,
                              bool AtCurrent, const std::string &Column) {
  Signature Call = Written.signature();
  for (auto [Index, Axis] : llvm::enumerate(Cells.Axes))
    if (AtCurrent)
      Call.Arguments[Written.Object.has_value() +
                     Axis.Parameter->getFunctionScopeIndex()] =
          Index + 1 == Cells.Axes.size() && !Column.empty()
              ? Column
              : "(" + typeOf(Axis) + ")" + current(Index);
  Call.Arguments.insert(Call.Arguments.begin(), First);
  return Name + Entry.templateArguments() + Call.call();
}

std::string TableText::current(size_t Axis) const {
  return Axis < Cells.Axes.size()
             ? std::string("HONE_AT_") + "XYZ"[Axis] + "(" + Table + ")"
             : "0";
}

std::string TableText::typeOf(const Table::Axis &Axis) {
  return Written.declarator(
      Written.typeOf(*Axis.Parameter).getUnqualifiedType(), "");
}

std::string TableText::load(const std::string &Address) const {
  return "__builtin_memcpy(&" + Known + ", hone_cell(" + Address + ", " + Here +
         ", sizeof " + Known + "), sizeof " + Known + ");\n";
}

std::string TableText::store(const std::string &Value) const {
  return " {\n" + Known + " = " + Value + ";\n__builtin_memcpy(hone_cell(&" +
         Table + ", " + current(0) + ", " + current(1) + ", " + current(2) +
         ", sizeof " + Known + "), &" + Known + ", sizeof " + Known + ");\n}\n";
}

std::string TableText::attempt(const std::string &Work,
                               const std::string &Holds) const {
  if (!Cells.WatchesErrno)
    return Work + "return " + (Holds.empty() ? "1" : Holds) + ";\n";
  return "const int " + Error + " = hone_errno_open();\n" + Work +
         "return hone_errno_close(" + Error + ")" +
         (Holds.empty() ? "" : " && " + Holds) + ";\n";
}

} // namespace hone::recursion
