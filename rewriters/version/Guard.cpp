#include "version/Guard.h"

#include "hone/analyses/NamedConstants.h"
#include "text/Naming.h"
#include "version/RangePrinter.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone {
namespace {

std::string spell(const Assumption &Each) {
  switch (Each.Kind) {
  case Assumption::Directive:
  case Assumption::Holds:
    return Each.Subject;
  case Assumption::ExpandsTo:
    return "HONE_EXPANDS_TO((" + Each.Subject + "), (" + Each.Other + "))";
  case Assumption::IsConstant:
    return "HONE_IS_CONSTANT(" + Each.Subject + ")";
  case Assumption::IsArithmetic:
    return "HONE_IS_ARITHMETIC(" + Each.Subject + ")";
  case Assumption::IsType:
    return "HONE_IS_TYPE(" + Each.Subject + ", " + Each.Other + ")";
  }
  llvm_unreachable("all kinds are handled");
}

std::string spell(const SpelledExtent &Values) {
  auto Fold = [](StringRef Function, std::string &Into, std::string Next) {
    Into = Into.empty() ? std::move(Next)
                        : (Function + "(" + Into + ", " + Next + ")").str();
  };
  std::string Sum;
  for (const std::vector<SpelledInterval> &Factors : Values) {
    std::string Product;
    for (const auto &[Low, High, IsUnsigned] : Factors)
      Fold("hone_mul", Product,
           Low != High  ? "hone_span(" + Low + ", " + High + ")"
           : IsUnsigned ? "hone_unsigned(" + Low + ")"
                        : "hone_signed(" + Low + ")");
    Fold("hone_add", Sum, Product);
  }
  return Sum.empty() ? "hone_signed(0)" : Sum;
}

/// The axes whose index, like `blockIdx.y`, is not among \p Ignored.
std::string axesOf(StringRef Variable, ArrayRef<std::string> Ignored) {
  std::vector<std::string> Axes;
  for (StringRef Axis : {"x", "y", "z"})
    if (!is_contained(Ignored, (Variable + "." + Axis).str()))
      Axes.push_back("HONE_" + Axis.upper());
  return Axes.empty() ? "0" : join(Axes, " | ");
}

/// Statements that run once the tests of all earlier stages have held.
struct Stage {
  std::string Statements;
  std::vector<std::string> Tests;
};

/// Sorts the premises of one case into stages, the cheapest first.
class StageWriter {
public:
  StageWriter(Unit &U, const Premises &Needs, RangePrinter::Namer NameFor,
              const std::string &Launch)
      : Needs(Needs), NameFor(std::move(NameFor)), Launch(Launch),
        Printer(U.ast().getLangOpts().CPlusPlus, Needs.Build, Launch,
                Needs.ScansOnDevice) {}

  std::vector<Stage> run() {
    Ranges.Statements = Printer.declare(Needs.ranges(), NameFor);
    for (const Premise &Each : Needs.OnEntry)
      std::visit([&](const auto &Own) { add(Own); }, Each);
    if (!Probed.empty())
      Device.Statements =
          "/* Addresses that differ here may be equal on the device. */\n" +
          Device.Statements +
          "#pragma omp target map(from: " + join(Probed, ", ") + ")" + Clauses +
          "\n{\n" + Asked + "}\n" + Answers;
    std::vector<Stage> All;
    for (Stage *Each : {&Plain, &Ranges, &Device, &Opening, &List})
      if (!All.empty() && Each->Statements.empty() && Each != &Opening)
        append_range(All.back().Tests, Each->Tests);
      else if (!Each->Statements.empty() || !Each->Tests.empty())
        All.push_back(std::move(*Each));
    return All;
  }

private:
  std::string bytesOf(const Bytes &Memory, const std::string &Address) const {
    if (Memory.Kind == Bytes::DeviceVariable)
      return "hone_symbol(*" + Address + ")";
    if (Memory.Kind == Bytes::Allocation)
      return "hone_allocation_of(" + Address + ")";
    std::string Hull;
    for (const Corner &Each : Memory.Corners) {
      std::string Element = Each.Text.front();
      for (auto [Subscript, After] :
           zip(Each.Subscripts, drop_begin(Each.Text)))
        Element += Printer.printPoint(*Subscript) + After;
      Element = "hone_element(" + Element + ")";
      Hull =
          Hull.empty() ? Element : "hone_either(" + Hull + ", " + Element + ")";
    }
    if (!Hull.empty())
      return Hull;
    const auto *Formula = std::get_if<const Range *>(&Memory.Indices);
    return (Memory.Kind == Bytes::Allocated ? "HONE_ALLOCATED("
                                            : "HONE_BYTES(") +
           Address + ", " + Memory.Unit + ", " +
           (Formula ? Printer.print(**Formula)
                    : spell(std::get<SpelledExtent>(Memory.Indices))) +
           ")";
  }

  std::string onHost(size_t Number) {
    const Bytes &Memory = Needs.Memory[Number];
    auto [Name, IsNew] = HostNames.try_emplace(Number);
    if (IsNew) {
      Name->second = NameFor(stemOf(Memory.Name) + "bytes");
      Ranges.Statements += "const hone_range " + Name->second + " = " +
                           bytesOf(Memory, Memory.Address) + ";\n";
    }
    return Name->second;
  }

  std::string onDevice(size_t Number) {
    const Bytes &Memory = Needs.Memory[Number];
    if (Memory.Kind == Bytes::DeviceAddress)
      return onHost(Number);
    auto [Name, IsNew] = DeviceNames.try_emplace(Number);
    if (IsNew) {
      std::string Stem = stemOf(Memory.Name), Here = NameFor(Stem + "here");
      const std::string &There = Probed.emplace_back(NameFor(Stem + "there"));
      Device.Statements += "const char *" + Here + " = (const char *)" +
                           Memory.Address + ";\n__UINTPTR_TYPE__ " + There +
                           " = 0;\n";
      Asked += There + " = (__UINTPTR_TYPE__)" + Here + ";\n";
      Name->second = NameFor(Stem + "device_bytes");
      Answers += "const hone_range " + Name->second + " = " +
                 bytesOf(Memory, There) + ";\n";
    }
    return Name->second;
  }

  void add(const premise::Holds &Each) {
    if (!is_contained(Plain.Tests, Each.Test))
      Plain.Tests.push_back(Each.Test);
  }
  void add(const premise::Ignores &Each) {
    Plain.Tests.push_back(Launch + ".hone_extends_only(" +
                          axesOf("blockIdx", Each.Indices) + ", " +
                          axesOf("threadIdx", Each.Indices) + ")");
  }
  void add(const premise::Positive &Each) {
    Ranges.Tests.push_back("hone_positive(" + Printer.print(*Each.Value) + ")");
  }
  void add(const premise::Fits &Each) {
    Ranges.Tests.push_back("hone_fits(" + spell(Each.Values) + ", " +
                           itostr(Each.Type.code()) + ")");
  }
  void add(const premise::Narrower &Each) {
    Ranges.Tests.push_back("hone_narrower(" + spell(Each.Within) + ", " +
                           spell(Each.Stride) + ")");
  }
  void add(const premise::Apart &Each) {
    std::string First = onHost(Each.First);
    std::string Test = "hone_apart(" + First + ", " + onHost(Each.Second) + ")";
    Ranges.Tests.push_back(
        Each.Unless.empty() ? Test : "(" + Each.Unless + " || " + Test + ")");
  }
  void add(const premise::ApartOnDevice &Each) {
    Clauses = Each.Clauses;
    std::string First = onDevice(Each.First);
    Device.Tests.push_back("hone_apart(" + First + ", " +
                           onDevice(Each.Second) + ")");
  }
  void add(const premise::ApartInAllCalls &Each) {
    Ranges.Statements +=
        "/* Every call keeps '" + Each.First + "' apart from " +
        (Each.Second.empty() ? "the others" : "'" + Each.Second + "'") +
        ". */\n";
  }

  /// Rows may lie anywhere, so all are listed and sorted. A call in place
  /// shows in the first rows, which spares it that.
  void add(const premise::RowsApart &Each) {
    std::string Name = NameFor("ranges");
    std::vector<std::pair<std::string, bool>> Firsts;
    std::string Count = utostr(Needs.Memory.size());
    for (auto [Number, Memory] : enumerate(Needs.Memory)) {
      std::string Add =
          (Memory.IsWritten ? "hone_list_written(&" : "hone_list_read(&") +
          Name + ", ";
      std::optional<SpelledInterval> Rows = Memory.Rows;
      if (Memory.RowNumbers) {
        std::string Own = NameFor(stemOf(Memory.Name) + "rows");
        Ranges.Statements += "const hone_range " + Own + " = " +
                             Printer.print(*Memory.RowNumbers) + ";\n";
        Ranges.Tests.push_back("hone_fits(" + Own + ", -32)");
        Rows = {Own + ".lo_", Own + ".hi_"};
        Count += " + " + Own + ".hi_ - " + Own + ".lo_";
      }
      if (!Rows) {
        List.Statements += Add + onHost(Number) + ");\n";
        continue;
      }
      const std::string &Row = Memory.RowCounter;
      const auto &[Low, High, IsUnsigned] = *Rows;
      List.Statements += "for (long " + Row + " = " + Low + "; " + Row +
                         " <= " + High + "; " + Row + "++)\n" + Add +
                         bytesOf(Memory, Memory.Address) + ");\n";
      std::string First = NameFor(stemOf(Memory.Name) + "first");
      Opening.Statements += "hone_range " + First + " = hone_none();\nif (" +
                            Low + " <= " + High + ") {\nconst long " + Row +
                            " = " + Low + ";\n" + First + " = " +
                            bytesOf(Memory, Memory.Address) + ";\n}\n";
      for (const auto &[Other, IsWritten] : Firsts)
        if (IsWritten || Memory.IsWritten)
          Opening.Tests.push_back("hone_apart(" + Other + ", " + First + ")");
      Firsts.emplace_back(First, Memory.IsWritten);
    }
    if (Opening.Tests.empty())
      Opening.Statements.clear();
    Opening.Statements += "hone_list " + Name + ";\n";
    Opening.Tests.push_back("hone_list_open(&" + Name + ", " +
                            (Each.Count.empty() ? Count : Each.Count) + ")");
    List.Tests.push_back("hone_list_close(&" + Name + ")");
  }

  const Premises &Needs;
  RangePrinter::Namer NameFor;
  const std::string &Launch;
  RangePrinter Printer;
  Stage Plain, Ranges, Device, Opening, List;
  std::map<size_t, std::string> HostNames, DeviceNames;
  std::vector<std::string> Probed;
  std::string Clauses, Asked, Answers;
};

std::string allOf(ArrayRef<std::string> Tests) {
  return Tests.empty() ? "HONE_ENABLED" : join(Tests, " && ");
}

std::string anyOf(const std::set<std::string> &Tests) {
  return Tests.size() == 1 ? *Tests.begin() : "(" + join(Tests, ") || (") + ")";
}

/// Statements that return whether \p Needs hold on entry.
std::string bodyFor(Unit &U, const Premises &Needs, std::set<std::string> Taken,
                    const std::string &Launch) {
  // The names of a first draft are the program's, which no local may hide.
  auto Write = [&](const RangePrinter::Namer &NameFor) {
    std::vector<Stage> All = StageWriter(U, Needs, NameFor, Launch).run();
    std::string Text;
    for (const Stage &Each : drop_end(All, !All.empty()))
      Text += Each.Statements +
              (Each.Tests.empty()
                   ? ""
                   : "if (!(" + allOf(Each.Tests) + "))\nreturn 0;\n");
    Stage Last = All.empty() ? Stage() : All.back();
    return Text + Last.Statements + "return " + allOf(Last.Tests) + ";\n";
  };
  std::string Draft = Write([](StringRef) { return "hone_draft"; });
  for (const RawToken &Each : tokenise(Draft, Comments::Drop))
    Taken.insert(Each.Text.str());
  return Write([&](StringRef Wanted) { return localName(U, Wanted, Taken); });
}

/// Cases that differ only in the compiler's tests share one body.
std::string bodyFor(Unit &U, ArrayRef<Premises> Cases,
                    const std::set<std::string> &Taken,
                    const std::string &Launch) {
  std::map<std::pair<std::string, std::string>, std::set<std::string>> Variants;
  for (const Premises &Case : Cases)
    Variants[{directivesOf(Case.Build), bodyFor(U, Case, Taken, Launch)}]
        .insert(buildTestsOf(U, Case));
  std::string Text;
  for (const auto &[Variant, Tests] : Variants) {
    auto [Directive, Body] = Variant;
    if (Variants.size() == 1 && Directive.empty() && Tests.contains(""))
      return Body;
    std::string Test = anyOf(Tests);
    if (Variants.size() == 1 && Directive.empty())
      return "if (!(" + Test + "))\nreturn 0;\n" + Body;
    Body = "if (" + (Tests.contains("") ? "HONE_ENABLED" : Test) + ") {\n" +
           Body + "}\n";
    Text += Directive.empty() ? Body
                              : "#if " + Directive + "\n" + Body + "#endif\n";
  }
  return Text + "return 0;\n";
}

} // namespace

std::vector<const Range *> Premises::ranges() const {
  SetVector<const Range *, std::vector<const Range *>> All;
  for (const Premise &Each : OnEntry)
    if (const auto *Sign = std::get_if<premise::Positive>(&Each))
      All.insert(Sign->Value);
  std::vector<const Range *> Roots = All.takeVector();
  for (const Bytes &Each : Memory) {
    if (const auto *Formula = std::get_if<const Range *>(&Each.Indices);
        Formula && *Formula)
      Roots.push_back(*Formula);
    if (Each.RowNumbers)
      Roots.push_back(Each.RowNumbers);
    for (const Corner &Call : Each.Corners)
      append_range(Roots, Call.Subscripts);
  }
  return Roots;
}

std::vector<const Range *> Premises::needs() const {
  std::vector<const Range *> Own = Readable;
  for (const Bytes &Each : Memory)
    append_range(Own, Each.Needs);
  SetVector<const Range *, std::vector<const Range *>> All;
  for (const Range *Each : Own) {
    All.insert_range(needsOf(Each));
    All.insert(Each);
  }
  All.insert_range(needsOf(ranges()));
  return All.takeVector();
}

Bytes Bytes::of(const Buffer &Memory, BytesKind Kind) {
  return {Memory.Name,     Memory.Address,         Memory.Unit,
          Memory.Offsets,  Memory.Written,         Kind,
          std::nullopt,    hone::RowCounter.str(), Memory.Rows,
          Memory.RowCount, Memory.Corners,         Memory.Needs};
}

Assumption typeTestOf(const Unit &U, const NamedConstant &Constant) {
  return {Assumption::Holds,
          "HONE_HAS_TYPE(" + Constant.Name + ", " +
              Constant.Type.getAsString(U.ast().getPrintingPolicy()) + ")"};
}

std::string buildTestsOf(const Unit &U, const Premises &Needs) {
  Premises All{Needs.Build};
  std::vector<const Range *> Formulas = Needs.ranges();
  append_range(Formulas, Needs.needs());
  for (const Range *Part : partsOf(Formulas))
    if (Needs.Build.Nameable.contains(Part->Source.Named))
      All.assume(typeTestOf(U, *Part->Source.Named));
  std::vector<std::string> Tests;
  for (const Assumption &Each : All.Build.Assumptions)
    if (Each.Kind != Assumption::Directive && !is_contained(Tests, spell(Each)))
      Tests.push_back(spell(Each));
  return join(Tests, " && ");
}

std::string directivesOf(const Configuration &Assumed) {
  std::vector<std::string> Tests;
  for (const Assumption &Each : Assumed.Assumptions)
    if (Each.Kind == Assumption::Directive)
      Tests.push_back(spell(Each));
  return join(Tests, " && ");
}

// The figures are from counts of GCC's and Clang's code at -O2 on x86-64.
double costOf(const Premises &Needs) {
  constexpr double Call = 20, Operation = 20, Addresses = 25, Test = 6;
  double Operations = count_if(partsOf(Needs.ranges()), [](const Range *Part) {
    return !Part->Operands.empty();
  });
  for (const Bytes &Each : Needs.Memory)
    Operations += Each.Corners.size();
  for (const Bytes &Each : Needs.Memory)
    if (const auto *Spelled = std::get_if<SpelledExtent>(&Each.Indices))
      for (const std::vector<SpelledInterval> &Factors : *Spelled)
        Operations += Factors.size();
  return Call + Operation * Operations + Addresses * Needs.Memory.size() +
         Test * Needs.OnEntry.size();
}

Guard predicateOn(Unit &U, const FunctionText &Function, const Twine &Head,
                  StringRef Name, std::string Body,
                  ArrayRef<PassedVariable> Statics, const std::string &Launch) {
  // It takes the parameters that it reads, and those that their types mention.
  unsigned Count = Function.declaration().getNumParams();
  std::set<std::string> Read = wordsOf(U, Body, false), Needed = Read;
  for (unsigned I = Count; I-- > 0;)
    if (Needed.contains(Function.nameOf(I)))
      Needed.merge(wordsOf(U, Function.parameter(I), true));
  if (StringRef(Body).contains("#if"))
    Read.clear();
  std::vector<std::string> Parameters, Arguments, Unused;
  auto Pass = [&](const std::string &Declared, const std::string &As,
                  const std::string &Argument) {
    if (!Needed.contains(As))
      return false;
    Parameters.push_back(Declared);
    Arguments.push_back(Argument);
    if (!Read.contains(As))
      Unused.push_back("(void)" + As);
    return true;
  };
  if (!Launch.empty())
    Pass("const hone_launch &" + Launch, Launch, "*this");
  std::vector<unsigned> Passed;
  for (unsigned I = 0; I < Count; ++I)
    if (Pass(Function.parameter(I), Function.nameOf(I), Function.nameOf(I)))
      Passed.push_back(I);
  for (const PassedVariable &Each : Statics)
    Pass(Each.Declaration, Each.Name, Each.Name);
  if (!Unused.empty())
    Body = join(Unused, ", ") + ";\n" + Body;

  return {Function.templateHeader() + (Head + " int " + Name).str() + "(" +
              (Parameters.empty() ? "void" : join(Parameters, ", ")) + ") {\n" +
              Body + "}",
          Name.str() + Function.templateArguments() + "(" +
              join(Arguments, ", ") + ")",
          Passed};
}

Guard guardFunction(Unit &U, const FunctionText &Function, StringRef Name,
                    ArrayRef<Premises> Cases,
                    ArrayRef<PassedVariable> Statics) {
  std::set<std::string> Taken = wordsOf(U, Function.templateArguments(), false);
  for (unsigned I : seq(Function.declaration().getNumParams()))
    Taken.insert(Function.nameOf(I));
  std::string Launch =
      U.side() == Side::Device ? localName(U, "launch", Taken) : "";
  // With every helper inlined, a long guard takes GCC seconds.
  constexpr size_t MaxFlattened = 40;
  std::string Body = bodyFor(U, Cases, Taken, Launch);
  bool IsShort = partsOf(Cases.front().ranges()).size() <= MaxFlattened;
  return predicateOn(U, Function, IsShort ? "HONE_FLATTEN static" : "static",
                     Name, Body, Statics, Launch);
}

/// Statements that set \p Flag if \p First and then all of \p Needs hold.
static std::string statementsFor(Unit &U, const Premises &Needs,
                                 const std::string &Flag,
                                 const std::string &First,
                                 const std::string &Leave) {
  std::set<std::string> Names{Flag};
  auto NameFor = [&](StringRef Wanted) { return freshName(U, Wanted, Names); };
  std::string Launch;
  std::vector<Stage> All = StageWriter(U, Needs, NameFor, Launch).run();
  if (All.empty())
    All.emplace_back();
  std::string Text =
      All.back().Statements + Flag + " = " + allOf(All.back().Tests) + ";\n";
  for (const Stage &Each : reverse(drop_end(All)))
    Text =
        Each.Statements + "if (" + allOf(Each.Tests) + ") {\n" + Text + "}\n";
  RangePrinter Printer(U.ast().getLangOpts().CPlusPlus, Needs.Build, Launch);
  // No test of size needs a pass over a table, and small calls are spared it.
  std::vector<std::string> Reads, Scans;
  for (const Range *Each : Needs.needs())
    (any_of(partsOf(Each),
            [](const Range *Part) { return Part->Op == Range::Scan; })
         ? Scans
         : Reads)
        .push_back(Printer.printPositive(*Each));
  auto Demand = [&](const std::vector<std::string> &Tests) {
    return Tests.empty() ? "" : "if (!(" + allOf(Tests) + "))\n" + Leave + "\n";
  };
  return Demand(Reads) + "if (" + First + ") {\n" + Demand(Scans) + Text +
         "}\n";
}

std::string guardStatements(Unit &U, ArrayRef<Premises> Cases,
                            const std::string &Flag, const std::string &First,
                            const std::string &Leave) {
  std::map<std::pair<std::string, std::string>, std::set<std::string>> Variants;
  for (const Premises &Case : Cases)
    Variants[{directivesOf(Case.Build),
              statementsFor(U, Case, Flag, First, Leave)}]
        .insert(buildTestsOf(U, Case));
  std::string Text;
  for (const auto &[Variant, Tests] : Variants) {
    auto [Directives, Body] = Variant;
    if (!Tests.contains(""))
      Body = "if (" + anyOf(Tests) + ") {\n" + Body + "}\n";
    Text += Directives.empty() ? Body
                               : "#if " + Directives + "\n" + Body + "#endif\n";
  }
  return Text;
}

} // namespace hone
