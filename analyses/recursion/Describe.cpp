#include "hone/analyses/recursion/Describe.h"

#include "hone/analyses/recursion/Solution.h"

#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone::recursion {
namespace {

class Describer {
public:
  Describer(const Unit &U, const Solution &Found, RecursionTraits &Result)
      : U(U), Found(Found), Known(Found.Code->Known), Result(Result),
        Print(Known, [this](AtomId Id) { return nameOf(Id); }) {}

  void describe() {
    constexpr StringLiteral Families[] = {"chain", "cover", "table"};
    Result.Family = Families[Found.Kind];
    for (AtomId Id : Found.Code->Frame)
      if (!is_contained(Result.Control, Known[Id].Name))
        Result.Control.push_back(Known[Id].Name);
    const Conditions &Guard = Found.Guard;
    Formula Sizes;
    for (const Formula &Each : Guard.Sizes)
      Sizes &= Each;
    if (!Sizes.isAlways())
      Result.Guard.push_back(plain(Print(Sizes)));
    for (const Polynomial &Each : Guard.Powers)
      Result.Guard.push_back(plain(Print(Each)) + " is a power of " +
                             itostr(Guard.Radix));
    if (!Guard.Fits.empty())
      Result.Guard.emplace_back("no counter or subscript overflows");
    if (!Guard.Rows.empty())
      Result.Guard.emplace_back("rows do not overlap");
    for (auto [A, B] : Guard.Apart)
      Result.Guard.push_back(A == B
                                 ? nameOf(*A) + " is apart from the others"
                                 : nameOf(*A) + " is apart from " + nameOf(*B));
    add(Found.Nest, 0);
    for (auto [Depth, Axis] : enumerate(Found.Cells.Axes)) {
      auto [Low, High] = Axis.Values;
      line(Depth, "for " + Known[Axis.Coordinate].Name + " from " +
                      Print(Axis.EndsLow ? Low : High) + " to " +
                      Print(Axis.EndsLow ? High : Low));
    }
    if (Found.Kind == Solution::Tabulation)
      line(Found.Cells.Axes.size(), "one call, if the recursion would make it");
  }

private:
  std::string nameOf(AtomId Id) const {
    auto Counter = Counters.find(Id);
    return Counter == Counters.end() ? Known[Id].Name : Counter->second;
  }

  static std::string nameOf(const Array &Memory) {
    return plain(Memory.RowPitch ? "each row of " + Memory.Parent->Spelling
                                 : Memory.Spelling);
  }

  /// These are integers without limits, not C.
  static std::string plain(StringRef Text) {
    return join(split(join(split(Text, "(long)"), ""), ObjectName), "this");
  }

  void line(size_t Depth, const std::string &Text) {
    Result.Model.push_back(std::string(2 * Depth, ' ') + plain(Text));
  }

  void add(const Step &Part, size_t Depth) {
    StringRef Text = clang::Lexer::getSourceText(
        U.sources().getExpansionRange(Part.Code->getSourceRange()), U.sources(),
        U.ast().getLangOpts());
    auto [First, Rest] = Text.split('\n');
    std::vector<std::string> Values;
    for (auto &[Variable, Bound] : Part.Known)
      if (std::string Name = Variable->getNameAsString(),
          Amount = Print(Bound.Amount);
          Bound.Kind == Value::Number ? plain(Amount) != Name
                                      : Bound.Amount != 0)
        Values.push_back(Name + " = " +
                         (Bound.Memory ? Bound.Memory->Spelling + " + " : "") +
                         Amount);
    std::string Lead = Part.Kind == Step::Return ? "return "
                       : Part.Kind == Step::Pass
                           ? Part.Variable->getNameAsString() + " = "
                           : "";
    line(Depth, Lead + First.rtrim().str() + (Rest.empty() ? "" : " ...") +
                    (Values.empty() ? "" : "  with " + join(Values, ", ")));
  }

  void add(ArrayRef<Node> Nodes, size_t Depth) {
    for (const Node &Each : Nodes) {
      for (const Step &Part : Each.Code.Steps)
        add(Part, Depth);
      for (auto &[Id, New] : Each.Code.Updates)
        line(Depth, Known[Id].Name + " = " + Print(New));
      if (Each.Kind == Node::Branch)
        line(Depth, "if " + Print(Each.Test));
      if (Each.Kind == Node::Loop) {
        std::string Name = Counters[Each.Counter] = "c" + utostr(Depth);
        line(Depth, "for " + Name + " from " + Print(Each.First) +
                        (Each.Step == 1 ? "" : " by " + itostr(Each.Step)) +
                        " while " + Print(Each.Test, Each.Counter));
      }
      add(Each.Body, Depth + 1);
      if (!Each.Else.empty())
        line(Depth, "else");
      add(Each.Else, Depth + 1);
    }
  }

  const Unit &U;
  const Solution &Found;
  const Symbols &Known;
  RecursionTraits &Result;
  Printer Print;
  std::map<AtomId, std::string> Counters;
};

} // namespace

std::vector<RecursionTraits> traitsOf(Unit &U) {
  std::vector<RecursionTraits> All;
  for (const Cycle &Each : cyclesOf(U)) {
    RecursionTraits &Result = All.emplace_back(
        Each.entry().getNameAsString(), U.placeOf(Each.entry().getLocation()));
    for (const clang::FunctionDecl *Function : Each.Functions)
      Result.Cycle.push_back(Function->getNameAsString());
    for (const clang::FunctionDecl *Function : Each.Helpers)
      Result.Helpers.push_back(Function->getNameAsString());
    OrDecline<Solution> Solved = solve(U, Each);
    if (auto *Refused = std::get_if<Decline>(&Solved))
      Result.Declined = *Refused;
    else
      Describer(U, std::get<Solution>(Solved), Result).describe();
  }
  return All;
}

} // namespace hone::recursion
