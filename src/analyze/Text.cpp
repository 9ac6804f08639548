// Each loop's verdict in the form of a compiler's remark, then a table.

#include "analyze/Formats.h"
#include "analyze/Locator.h"
#include "analyze/Wording.h"
#include "project/Paths.h"
#include "report/Diagnostics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace hone {
namespace {

constexpr size_t MaxReasons = 5;
constexpr size_t MaxNames = 12;

/// What a directive would have said, for a parallel loop that takes none.
std::string clausesOf(const LoopTraits &Loop) {
  std::vector<std::string> Clauses;
  auto Add = [&](const std::string &Clause, ArrayRef<std::string> Names) {
    if (!Names.empty())
      Clauses.push_back(Clause + "(" + listed(Names, MaxNames) + ")");
  };
  Add("private", Loop.Private);
  Add("firstprivate", Loop.FirstPrivate);
  Add("lastprivate", Loop.LastPrivate);
  Add("threadprivate", Loop.ThreadPrivate);
  for (const Reduction &Each : Loop.Reductions)
    Add("reduction", Each.Operator + ":" + Each.Name + Each.Section);
  return join(Clauses, " ");
}

std::string describe(const Dependence::Access &Access, bool Writes) {
  std::string Text = Writes ? "the write to '" : "the read of '";
  Text += Access.Location + "'";
  return Access.Callee.empty() ? Text : Text + " in '" + Access.Callee + "'";
}

class LoopPrinter {
public:
  LoopPrinter(raw_ostream &OS, Sources &Files, Locator &Spots,
              bool IsBare = false)
      : OS(OS), Files(Files), Spots(Spots), IsBare(IsBare) {}

  void print(const LoopTraits &Loop, std::optional<Share> Time = {}) {
    printVerdict(Loop, Time);
    if (!Loop.Directive.empty())
      note(Loop.Where, Loop.Directive);
    else if (std::string Clauses = clausesOf(Loop);
             Loop.isParallel() && !Clauses.empty())
      note(Loop.Where, "it needs " + Clauses);
    for (const std::string &Remark : remarksOn(Loop))
      note(Loop.Where, Remark);
    printSome(Loop, ArrayRef(Loop.Obstacles), "obstacle");
    printSome(Loop, ArrayRef(Loop.Dependences), "dependence");
    for (const std::string &Note : Loop.Notes)
      note(Loop.Where, Note);
  }

private:
  void note(const Place &Where, StringRef Text, StringRef Code = "",
            Severity Level = Severity::Note) {
    if (IsBare) {
      OS << (Level == Severity::Note ? "- " : "") << Text << "\n";
      return;
    }
    std::string At = Spots.spotOf(Where).str();
    printDiagnostic(OS, Level, Text, Code, At.empty() ? "hone" : At);
  }

  void printVerdict(const LoopTraits &Loop, std::optional<Share> Time) {
    std::string Text = "loop in '" + Loop.Function + "' " +
                       (Time ? "(" + Time->str() + " of the time) " : "") +
                       "is " + (Loop.isParallel() ? "parallel" : "serial");
    Position Where = Files.positionOf(Loop.Where);
    if (IsBare || !Where.Offset)
      return note(Loop.Where, Text, "", Severity::Remark);
    printDiagnostic(OS, Severity::Remark, Text, "", Spots.spotOf(Where).File,
                    *Files[Where.File].Text, *Where.Offset);
  }

  template <typename T>
  void printSome(const LoopTraits &Loop, ArrayRef<T> Reasons, StringRef Noun) {
    // A last line that counts one more could as well show it.
    size_t Shown =
        Reasons.size() > MaxReasons + 1 ? MaxReasons : Reasons.size();
    for (const T &Each : Reasons.take_front(Shown))
      print(Loop, Each);
    if (Shown < Reasons.size())
      note(Loop.Where,
           formatv("and {0} more {1}s", Reasons.size() - Shown, Noun).str());
  }

  void print(const LoopTraits &Loop, const Obstacle &InTheWay) {
    note(InTheWay.Where.File.empty() ? Loop.Where : InTheWay.Where,
         InTheWay.Text, InTheWay.Code);
  }

  void print(const LoopTraits &Loop, const Dependence &Conflict) {
    std::string Text = formatv("{0} {1} dependence on '{2}'",
                               Conflict.Certain ? "certain" : "possible",
                               nameOf(Conflict.Kind), Conflict.Name);
    if (!Conflict.Alias.empty())
      Text += " if it overlaps '" + Conflict.Alias + "'";
    if (Conflict.Distance)
      Text += " at distance " + itostr(*Conflict.Distance);
    const auto &Earlier = Conflict.Earlier, &Later = Conflict.Later;
    bool IsPlaced = !Earlier.Where.File.empty();
    Text += ": from " + describe(Earlier, Conflict.Kind != Dependence::Anti) +
            (!IsPlaced ? ""
             : IsBare  ? " at " + Spots.spotOf(Earlier.Where).str()
                       : " here") +
            " to " + describe(Later, Conflict.Kind != Dependence::Flow);
    if (!Later.Where.File.empty())
      Text += " at " + Spots.spotOf(Later.Where).str();
    note(IsPlaced ? Earlier.Where : Loop.Where, Text);
  }

  raw_ostream &OS;
  Sources &Files;
  Locator &Spots;
  bool IsBare;
};

/// A column of the table counts the loops for which something holds.
struct Column {
  StringLiteral Heading;
  bool (*Holds)(const LoopTraits &);
};

constexpr Column Columns[] = {
    {"loops", [](const LoopTraits &) { return true; }},
    {"arrays", [](const LoopTraits &L) { return L.AccessesArrays; }},
    {"calls", [](const LoopTraits &L) { return L.Calls; }},
    {"parallel", [](const LoopTraits &L) { return L.isParallel(); }},
    {"serial", [](const LoopTraits &L) { return !L.isParallel(); }},
    {"alias-only", onlyAliasingBlocks},
    {"private",
     [](const LoopTraits &L) {
       return !L.Private.empty() || !L.FirstPrivate.empty() ||
              !L.LastPrivate.empty();
     }},
    {"induction", [](const LoopTraits &L) { return !L.Inductions.empty(); }},
    {"reduction", [](const LoopTraits &L) { return !L.Reductions.empty(); }}};

void printTable(raw_ostream &OS, ArrayRef<LoopTraits> Loops, Locator &Spots) {
  using Counts = std::array<unsigned, std::size(Columns)>;
  std::map<std::string, Counts> Rows;
  Counts Total{};
  int Width = StringRef("total").size();
  for (const LoopTraits &Loop : Loops) {
    std::string File = printable(Spots.spotOf(Loop.Where).File);
    Width = std::max(Width, sys::unicode::columnWidthUTF8(File));
    for (auto [Each, InFile, InAll] : zip_equal(Columns, Rows[File], Total)) {
      InFile += Each.Holds(Loop);
      InAll += Each.Holds(Loop);
    }
  }

  auto PrintRow = [&](StringRef Name, const Counts &Row) {
    (OS << Name).indent(Width - sys::unicode::columnWidthUTF8(Name));
    for (auto [Each, Count] : zip_equal(Columns, Row))
      OS << "  " << format_decimal(Count, Each.Heading.size());
    OS << '\n';
  };
  OS << left_justify("file", Width);
  for (const Column &Each : Columns)
    OS << "  " << Each.Heading;
  OS << '\n';
  for (const auto &[File, Row] : Rows)
    PrintRow(File, Row);
  PrintRow("total", Total);
}

void printRecursion(raw_ostream &OS, const RecursionTraits &Found,
                    Locator &Spots) {
  OS << printable(Spots.spotOf(Found.Where).str()) << ": recursion of '"
     << join(Found.Cycle, "', '") << "' ";
  if (Found.Declined) {
    OS << "has no model: " << printable(Found.Declined->Text) << " ["
       << infoOf(Found.Declined->Why).Code << "]\n";
    return;
  }
  OS << "is a " << Found.Family << " over " << join(Found.Control, ", ")
     << "\n";
  if (!Found.Helpers.empty())
    OS << "  reaches: " << join(Found.Helpers, ", ") << "\n";
  if (!Found.Guard.empty())
    OS << "  proved if: " << printable(join(Found.Guard, ", ")) << "\n";
  for (const std::string &Line : Found.Model)
    OS << "  | " << printable(Line) << "\n";
}

} // namespace

std::string describeLoop(const LoopTraits &Loop, Sources &Files,
                         StringRef Root) {
  std::string Text;
  raw_string_ostream OS(Text);
  Locator Spots(Files, Root);
  LoopPrinter(OS, Files, Spots, /*IsBare=*/true).print(Loop);
  return Text;
}

void printText(raw_ostream &OS, const AnalysisReport &Report) {
  // Like a compiler's, these paths must lead from the current folder.
  Locator Spots(Report.Files, resolvedPath("."));
  LoopPrinter Printer(OS, Report.Files, Spots);
  for (const LoopTraits &Loop : Report.Found.Loops) {
    Printer.print(Loop, Report.timeOf(Loop));
    OS << '\n';
  }
  for (const RecursionTraits &Each : Report.Found.Recursions) {
    printRecursion(OS, Each, Spots);
    OS << '\n';
  }
  printTable(OS, Report.Found.Loops, Spots);
}

} // namespace hone
