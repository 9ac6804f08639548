#include "Guard.h"

#include "RangePrinter.h"
#include "hone/analyses/Directives.h"
#include "hone/analyses/NamedConstants.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone {
namespace {

/// The axes whose index, like `blockIdx.y`, is not among \p Ignored.
std::string axesOf(StringRef Variable, ArrayRef<std::string> Ignored) {
  std::vector<std::string> Axes;
  for (StringRef Axis : {"x", "y", "z"})
    if (!is_contained(Ignored, (Variable + "." + Axis).str()))
      Axes.push_back("HONE_" + Axis.upper());
  return Axes.empty() ? "0" : join(Axes, " | ");
}

/// Writes the statements for one case.
class CaseWriter {
public:
  CaseWriter(Unit &U, const GuardCase &Case, std::set<std::string> Taken,
             const std::string &Launch)
      : U(U), Accessed(*Case.Accessed), Assumed(*Case.Assumed),
        Taken(std::move(Taken)), Launch(Launch),
        Printer(U.ast().getLangOpts().CPlusPlus, Assumed, Launch) {
    auto IsRival = [](const Region &A, const Region &B) {
      return &A != &B && !A.IsApart && !B.IsApart && (A.Written || B.Written);
    };
    for (const Region &Each : Accessed.Regions) {
      if (none_of(Accessed.Regions,
                  [&](const Region &Other) { return IsRival(Each, Other); }))
        continue;
      Tested.push_back(&Each);
      Offsets.push_back(Each.Offsets);
      reserveWordsOf(Each.Address);
    }
    for (const Range *Part : partsOf(Offsets))
      reserveWordsOf(Part->Source.Spelling);
  }

  std::string tests(bool Directives) const {
    std::vector<std::string> Tests;
    for (const Assumption &Each : Assumed.Assumptions)
      if ((Each.Kind == Assumption::Directive) == Directives)
        Tests.push_back(spell(Each));
    if (Directives)
      return join(Tests, " && ");
    for (const Range *Part : partsOf(Offsets))
      if (const NamedConstant *Constant = Part->Source.Named;
          Assumed.Nameable.contains(Constant) &&
          !is_contained(Tests, typeTestOf(U, *Constant)))
        Tests.push_back(typeTestOf(U, *Constant));
    return join(Tests, " && ");
  }

  std::string body() {
    std::string Text;
    if (!Accessed.IgnoredIndices.empty())
      Text += "if (!" + Launch + ".hone_extends_only(" +
              axesOf("blockIdx", Accessed.IgnoredIndices) + ", " +
              axesOf("threadIdx", Accessed.IgnoredIndices) + "))\nreturn 0;\n";
    auto NameFor = [&](StringRef Wanted) {
      return localName(U, Wanted, Taken);
    };
    Text += Printer.declare(Offsets, NameFor);

    std::vector<std::string> Names, Tests;
    for (const Region &Each : make_pointee_range(Tested)) {
      Names.push_back(NameFor(stemOf(Each.Name) + "bytes"));
      Text +=
          "const hone_range " + Names.back() + " = " + bytesOf(Each) + ";\n";
    }
    for (size_t A = 0; A < Names.size(); ++A)
      for (size_t B = A + 1; B < Names.size(); ++B)
        if (Tested[A]->Written || Tested[B]->Written)
          Tests.push_back("hone_apart(" + Names[A] + ", " + Names[B] + ")");
    for (const Region &Each : Accessed.Regions)
      if (Each.IsApart)
        Text += "/* Every call keeps '" + Each.Name +
                "' apart from the others. */\n";
    return Text + "return " +
           (Tests.empty() ? "HONE_ENABLED" : join(Tests, " && ")) + ";\n";
  }

private:
  void reserveWordsOf(StringRef Text) {
    for (const RawToken &Each : tokenise(Text, Comments::Drop))
      Taken.insert(Each.Text.str());
  }

  std::string bytesOf(const Region &Memory) const {
    if (Memory.IsVariable && U.side() == Side::Device)
      return "hone_symbol(*" + Memory.Address + ")";
    return (Memory.Unbounded ? "HONE_ALLOCATED(" : "HONE_BYTES(") +
           Memory.Address + ", " + Memory.Unit + ", " +
           Printer.print(*Memory.Offsets) + ")";
  }

  Unit &U;
  const Footprint &Accessed;
  const Configuration &Assumed;
  std::set<std::string> Taken;
  const std::string &Launch;
  RangePrinter Printer;
  std::vector<const Region *> Tested;
  std::vector<const Range *> Offsets;
};

/// Cases that differ only in their tests share one body.
std::string bodyFor(Unit &U, ArrayRef<GuardCase> Cases,
                    const std::set<std::string> &Taken,
                    const std::string &Launch) {
  std::map<std::pair<std::string, std::string>, std::set<std::string>> Variants;
  for (const GuardCase &Case : Cases) {
    CaseWriter Writer(U, Case, Taken, Launch);
    Variants[{Writer.tests(true), Writer.body()}].insert(Writer.tests(false));
  }
  std::string Text;
  for (const auto &[Variant, Tests] : Variants) {
    auto [Directive, Body] = Variant;
    if (Variants.size() == 1 && Directive.empty() && Tests.contains(""))
      return Body;
    std::string Test =
        Tests.size() == 1 ? *Tests.begin() : "(" + join(Tests, ") || (") + ")";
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

std::string underDirectives(const Configuration &Assumed,
                            const std::string &Code) {
  std::vector<std::string> Tests;
  for (const Assumption &Each : Assumed.Assumptions)
    if (Each.Kind == Assumption::Directive)
      Tests.push_back(spell(Each));
  return Tests.empty()
             ? Code
             : "#if " + join(Tests, " && ") + "\n" + Code + "#endif\n";
}

std::string typeTestOf(const Unit &U, const NamedConstant &Constant) {
  return "HONE_HAS_TYPE(" + Constant.Name + ", " +
         Constant.Type.getAsString(U.ast().getPrintingPolicy()) + ")";
}

Guard buildGuard(Unit &U, const FunctionText &Function, StringRef Name,
                 ArrayRef<GuardCase> Cases) {
  unsigned Count = Function.declaration().getNumParams();
  std::set<std::string> Taken = wordsOf(U, Function.templateArguments(), false);
  for (unsigned I = 0; I < Count; ++I)
    Taken.insert(Function.nameOf(I));
  std::string Launch = localName(U, "launch", Taken);
  std::string Body = bodyFor(U, Cases, Taken, Launch);

  // It takes the parameters that it reads, and those that their types mention.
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
      return;
    Parameters.push_back(Declared);
    Arguments.push_back(Argument);
    if (!Read.contains(As))
      Unused.push_back("(void)" + As);
  };
  if (U.side() == Side::Device)
    Pass("const hone_launch &" + Launch, Launch, "*this");
  std::vector<unsigned> Passed;
  for (unsigned I = 0; I < Count; ++I) {
    Pass(Function.parameter(I), Function.nameOf(I), Function.nameOf(I));
    if (Needed.contains(Function.nameOf(I)))
      Passed.push_back(I);
  }
  if (!Unused.empty())
    Body = join(Unused, ", ") + ";\n" + Body;

  return {Function.templateHeader() + "HONE_FLATTEN static int " + Name.str() +
              "(" + (Parameters.empty() ? "void" : join(Parameters, ", ")) +
              ") {\n" + Body + "}",
          Name.str() + Function.templateArguments() + "(" +
              join(Arguments, ", ") + ")",
          Passed};
}

} // namespace hone
