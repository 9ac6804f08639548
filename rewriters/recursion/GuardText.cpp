// The function that tests whether the proof covers a call.

#include "Guard.h"
#include "recursion/Source.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone::recursion {
namespace {

class GuardWriter {
public:
  explicit GuardWriter(Source &Written)
      : Written(Written), U(Written.U), Known(Written.Code.Known),
        Guard(Written.Found.Guard), Print(Known) {}

  /// The original's own calls come by here too, so cheap tests are first.
  std::string body() {
    std::vector<std::string> Sizes = sizeTests(), Others;
    std::string Ranges;
    for (const auto &[Values, Type] : Guard.Fits)
      Others.push_back("hone_fits(" + rangeOf(Values) + ", " +
                       itostr(Type.code()) + ")");
    for (const auto &[Within, Stride] : Guard.Rows) {
      Extent Length(1);
      for (AtomId Id : Stride.terms().front().first)
        Length.front().push_back({atom(Id), atom(Id)});
      Others.push_back("hone_narrower(" + rangeOf(Within) + ", " +
                       rangeOf(Length) + ")");
    }
    for (auto [A, B] : Guard.Apart) {
      for (const Array *Each : {A, B})
        if (!Each->RowPitch && Names.try_emplace(Each).second)
          Ranges += declareBytes(*Each, Names[Each]);
      if (!A->RowPitch && !B->RowPitch)
        Others.push_back("hone_apart(" + Names[A] + ", " + Names[B] + ")");
    }
    if (Ranges.empty())
      Others.insert(Others.begin(), Sizes.begin(), Sizes.end());
    else
      Ranges = unless(Sizes) + Ranges;
    if (!Guard.Jagged.empty())
      return Ranges + unless(Others) + jaggedTest();
    return Ranges + "return " +
           (Others.empty() ? "HONE_ENABLED" : join(Others, " && ")) + ";\n";
  }

private:
  static std::string unless(ArrayRef<std::string> Tests) {
    return Tests.empty() ? ""
                         : "if (!(" + join(Tests, " && ") + "))\nreturn 0;\n";
  }

  /// Rows may lie anywhere, so all ranges are listed and sorted.
  std::string jaggedTest() {
    std::string List = Written.freshLocal("ranges"),
                Row = Written.freshLocal("row"), Text;
    auto Add = [&](const Array *Memory, const std::string &Bytes) {
      bool IsWritten = any_of(Written.Code.Everything.Accesses,
                              [&](const Access &Use) {
                                return Use.Writes && Use.Memory == Memory;
                              }) ||
                       is_contained(map_range(Written.Code.States,
                                              std::mem_fn(&State::Variable)),
                                    Memory->Root);
      return std::string(IsWritten ? "hone_list_written(&"
                                   : "hone_list_read(&") +
             List + ", " + Bytes + ");\n";
    };
    Polynomial Count(Names.size());
    for (auto &[Memory, Name] : Names)
      Text += Add(Memory, Name);
    for (auto &[Memory, Box] : Guard.Jagged) {
      auto &[Rows, Columns] = Box;
      const Array &Heads = *Memory->Parent;
      Count = Count + Rows.High - Rows.Low + 1;
      Text +=
          "for (long " + Row + " = " + Print(Rows.Low) + "; " + Row +
          " <= " + Print(Rows.High) + "; " + Row + "++)\n" +
          Add(Memory, "HONE_BYTES(" + Heads.Spelling + "[" + Row + "]" +
                          Memory->Spelling.substr(Heads.subscripted(1).size()) +
                          ", sizeof " + Memory->subscripted(1) + ", " +
                          rangeOf(Columns) + ")");
    }
    return "hone_list " + List + ";\nif (!hone_list_open(&" + List + ", " +
           Print(Count) + "))\nreturn 0;\n" + Text +
           "return hone_list_close(&" + List + ");\n";
  }

  std::vector<std::string> sizeTests() {
    std::vector<std::string> Tests;
    std::set<AtomId> Wide = Guard.Wide;
    auto Narrow = [&](const std::set<AtomId> &Ids) {
      for (AtomId Id : Ids)
        if (Wide.erase(Id))
          Tests.push_back("HONE_SMALL(" + Known[Id].Name + ")");
    };
    std::vector<Formula> Done;
    for (Formula Each : Guard.Sizes) {
      if (is_contained(Done, Each))
        continue;
      if (Formula Twin = atLeast(0, Each.Value);
          is_contained(Guard.Sizes, Twin))
        Each &= Done.emplace_back(Twin);
      Narrow(Known.leavesOf(Each));
      Tests.push_back(Print(Each));
    }
    Narrow(Guard.Wide);
    for (const Polynomial &Each : Guard.Powers)
      Tests.push_back("hone_is_power(" + Print(Each) + ", " +
                      itostr(Guard.Radix) + ")");
    return Tests;
  }

  std::string rangeOf(const Interval &Values) const {
    if (Values.Low != Values.High)
      return "hone_span(" + Print(Values.Low) + ", " + Print(Values.High) + ")";
    std::optional<AtomId> Id = Values.Low.asAtom();
    return Id && !Known[*Id].isDerived() && !Known[*Id].Type.Signed
               ? "hone_unsigned(" + Known[*Id].Name + ")"
               : "hone_signed(" + Print(Values.Low) + ")";
  }

  std::string rangeOf(const Extent &Values) const {
    std::string Sum;
    for (const std::vector<Interval> &Factors : Values) {
      std::string Product;
      for (const Interval &Each : Factors)
        Product = Product.empty()
                      ? rangeOf(Each)
                      : "hone_mul(" + Product + ", " + rangeOf(Each) + ")";
      Sum = Sum.empty() ? Product : "hone_add(" + Sum + ", " + Product + ")";
    }
    return Sum.empty() ? "hone_signed(0)" : Sum;
  }

  std::string declareBytes(const Array &Memory, std::string &Name) {
    if (!Memory.IsNameable)
      Written.refuse(Reason::HiddenVariable, Memory.Root->getLocation(),
                     "an argument may point to '" + Memory.Spelling +
                         "', which the guard cannot name");
    Name = Written.freshLocal(stemOf(Memory.Spelling) + "bytes");
    std::string Address = Memory.Rank ? Memory.Spelling
                          : U.ast().getLangOpts().CPlusPlus
                              ? "__builtin_addressof(" + Memory.Spelling + ")"
                              : "&" + Memory.Spelling;
    return "const hone_range " + Name + " = HONE_BYTES(" + Address +
           ", sizeof " + Memory.subscripted(Memory.Rank) + ", " +
           rangeOf(Guard.Ranges.lookup(&Memory)) + ");\n";
  }

  Source &Written;
  Unit &U;
  const Symbols &Known;
  const Conditions &Guard;
  Printer Print;
  MapVector<const Array *, std::string> Names; ///< Of their ranges of bytes.
};

std::string configurationTest(const Configuration &Assumed) {
  std::vector<std::string> Tests;
  for (const Assumption &Each : Assumed.Assumptions)
    if (Each.Kind != Assumption::Directive && !is_contained(Tests, spell(Each)))
      Tests.push_back(spell(Each));
  return join(Tests, " && ");
}

} // namespace

Generated writeGuard(Source &Written, StringRef Name,
                     ArrayRef<Configuration> Assumed) {
  std::string Body = GuardWriter(Written).body();
  std::set<std::string> Tests;
  for (const Configuration &Each : Assumed)
    Tests.insert(configurationTest(Each));
  if (!Tests.contains(""))
    Body = "if (!(" +
           (Tests.size() == 1 ? *Tests.begin()
                              : "(" + join(Tests, ") || (") + ")") +
           "))\nreturn 0;\n" + Body;

  std::set<std::string> Read = wordsOf(Written.U, Body, /*Expanded=*/false);
  Signature Takes = Written.signatureFor(
      Read, [&](unsigned I) { return Written.Entry.parameter(I); });
  for (const State &Each : Written.Code.States)
    if (std::string Own = Each.Variable->getNameAsString();
        Each.Variable->isStaticLocal() && Read.contains(Own))
      Takes.add(Written.declarator(Written.typeOf(*Each.Variable), Own), Own);
  if (std::string Chosen = underDirectives(Assumed.front(), Body);
      Chosen != Body) {
    Takes.Unused.clear();
    for (const std::string &Each : Takes.Arguments)
      Takes.Unused += "(void)" + Each + ";\n";
    Body = Chosen + "return 0;\n";
  }
  return {Written.Entry.templateHeader() + "HONE_FLATTEN static int " +
              Name.str() + Takes.declaration() + " {\n" + Takes.Unused + Body +
              "}",
          Name.str() + Written.Entry.templateArguments() + Takes.call()};
}

} // namespace hone::recursion
