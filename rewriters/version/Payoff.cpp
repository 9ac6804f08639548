#include "version/Payoff.h"

#include "hone/analyses/NamedConstants.h"
#include "version/Exactness.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

#include <cmath>

using namespace llvm;

namespace hone {
namespace {

/// A guard that fails then adds a fortieth at most.
constexpr double WorkPerGuard = 40;

/// In unsigned arithmetic, so that a size out of all reason is no overflow.
std::string spell(const Range &R, const Configuration &Assumed) {
  auto Operand = [&](size_t I) { return spell(*R.Operands[I], Assumed); };
  switch (R.Op) {
  case Range::Span:
    return itostr(R.Always.lo_);
  case Range::Given:
    return "HONE_SIZE(" +
           (R.Source.Named && !Assumed.Nameable.contains(R.Source.Named)
                ? toString(R.Source.Named->Value.getInt(), 10)
                : R.Source.Spelling) +
           ")";
  case Range::Add:
    return "(" + Operand(0) + " + " + Operand(1) + ")";
  case Range::Sub:
    return "(" + Operand(0) + " - " + Operand(1) + ")";
  case Range::Mul:
    return Operand(0) + " * " + Operand(1);
  case Range::Div:
    return "(" + Operand(0) + " / " +
           (R.Operands[1]->Op == Range::Span ? Operand(1)
                                             : "(" + Operand(1) + " | 1)") +
           ")";
  case Range::Neg:
    return "-(" + Operand(0) + ")";
  default:
    return Operand(0);
  }
}

/// Two significant digits are all that the estimate is good for.
std::string rounded(double Number) {
  double Step = std::pow(10, std::max(std::floor(std::log10(Number)) - 1, 0.0));
  return itostr(int64_t(std::ceil(Number / Step) * Step));
}

EntryTest sizeTestOf(const Draft &D) {
  const Work &Effort = D.Fast.Pays.Effort;
  if (!D.Fast.Pays.Test.empty())
    return {D.Fast.Pays.Test, D.Fast.Pays.Test == "1"};
  double Least = 0;
  for (const Premises &Case : D.Fast.Needs)
    Least = std::max(Least, WorkPerGuard * costOf(Case));
  if (std::optional<double> Total = Effort.total();
      Total && *Total < Least && (!D.Result.NoBenefit || Effort.Cost == 0))
    D.Result.NoBenefit = {Reason::TooLittleWork, D.About.Where,
                          Effort.Cost == 0
                              ? "it has no loop that could repay a guard"
                              : "its loops are too short to repay a guard, or "
                                "their length is not known on entry"};
  if (Effort.Trips.empty())
    return {"1", true};

  Least = std::max(Least / Effort.Cost, 1.0);
  const Range &First = *Effort.Trips.front();
  const Configuration &Assumed = D.Fast.Needs.front().Build;
  if (all_equal(Effort.Trips)) {
    Least = std::pow(Least, 1.0 / Effort.Trips.size());
    bool IsVariable = First.Op == Range::Given &&
                      First.Source.Kind == Input::Value &&
                      double(First.Always.hi_) > 2 * Least;
    return {(IsVariable ? First.Source.Spelling : spell(First, Assumed)) +
                " >= " + rounded(Least),
            IsVariable};
  }
  SmallVector<std::string> Factors;
  for (const Range *Each : Effort.Trips)
    Factors.push_back(spell(*Each, Assumed));
  std::string Test = join(Factors, " * ") + " >= " + rounded(Least);
  // A version that works on rows loses where they are very short.
  for (const Range *Each : drop_end(Effort.Trips))
    if (std::string IsLong = " && " + spell(*Each, Assumed) + " >= 4";
        Each != Effort.Trips.back() && !StringRef(Test).contains(IsLong))
      Test += IsLong;
  return {Test};
}

/// A guard that goes through rows or indices needs enough work for each.
std::vector<std::string> passTestsOf(const Draft &D) {
  // Threads gain far more than other versions, so they may risk a tenth.
  const double Share = D.About.Rewrite == ThreadsRewrite ? 0.25 : 1,
               PerRow = 100 * Share, PerIndex = 3 * Share;
  const Premises &Needs = D.Fast.Needs.front();
  MapVector<const Range *, double> Passes;
  for (const Bytes &Each : Needs.Memory)
    if (Each.RowCount)
      Passes[Each.RowCount] += PerRow;
  for (const Range *Part : partsOf(Needs.ranges()))
    if (Part->Op == Range::Scan)
      Passes[Part->Operands[1]] += PerIndex;
  const Work &Effort = D.Fast.Pays.Effort;
  std::vector<std::string> Tests, Factors;
  for (const Range *Each : Effort.Trips)
    Factors.push_back(spell(*Each, Needs.Build));
  for (auto [Count, Cost] : Passes) {
    if (Count->Op == Range::Span || Factors.empty())
      continue;
    if (Factors.size() == 1 && Effort.Cost < WorkPerGuard * Cost &&
        !D.Result.NoBenefit)
      D.Result.NoBenefit = {Reason::TooLittleWork, D.About.Where,
                            "a guard would have to go through as many indices "
                            "or rows as its loop does"};
    Tests.push_back(join(Factors, " * ") + " >= " +
                    rounded(std::max(WorkPerGuard * Cost / Effort.Cost, 1.0)) +
                    " * " + spell(*Count, Needs.Build));
  }
  return Tests;
}

/// The names that make a loop longer, and those where one starts.
void findRoles(const Range &R, bool IsSubtracted, StringSet<> &Counts,
               StringSet<> &Starts) {
  if (R.Op == Range::Given)
    (IsSubtracted ? Starts : Counts).insert(R.Source.Spelling);
  for (auto [Index, Operand] : enumerate(R.Operands))
    findRoles(*Operand, IsSubtracted != (R.Op == Range::Sub && Index == 1),
              Counts, Starts);
}

} // namespace

EntryTest entryTestOf(const Draft &D) {
  EntryTest Size = sizeTestOf(D);
  std::vector<std::string> Pays, IsRight;
  if (Size.Text != "1")
    Pays.push_back(Size.Text);
  append_range(Pays, passTestsOf(D));
  bool Folds = foldsOtherwise(D.Writer.U, D.Fast.Rounds);
  StringSet<> Counts, Starts;
  for (const Range *Each : D.Fast.Pays.Effort.Trips)
    findRoles(*Each, false, Counts, Starts);
  for (const KnownArgument &Each : D.Fast.Pays.Arguments) {
    std::string Name = Each.Parameter->getNameAsString();
    // No compiler unrolls a loop of which it knows only the start.
    if (Each.Does != KnownArgument::Rounds && !Each.Divides &&
        !Counts.contains(Name) && (Starts.contains(Name) || D.Fast.Instead))
      continue;
    std::string Varies = "!HONE_IS_KNOWN(" + Name + ")",
                IsLarge = "!HONE_IS_KNOWN_SMALL(" + Name + ")";
    // A loop that is unrolled in full may be folded.
    if (Each.Does == KnownArgument::Rounds)
      IsRight.push_back(Varies);
    else if (Folds && !Each.Parameter->getType()->isFloatingType())
      IsRight.push_back(IsLarge);
    if (Each.Does == KnownArgument::Speeds && !Each.IsHandedOn)
      Pays.push_back(Varies);
    else if (Each.Does != KnownArgument::Rounds && !Folds &&
             (!Each.IsHandedOn || Counts.contains(Name)) &&
             !(Size.IsPlain && StringRef(Size.Text).starts_with(Name + " ")))
      Pays.push_back(IsLarge);
  }
  // A nest is folded only if all its loops are unrolled in full.
  std::vector<std::string> IsShort;
  for (const clang::ParmVarDecl *Each : D.Fast.Pays.MayBeConstant)
    if (Folds && Counts.contains(Each->getName()))
      IsShort.push_back("HONE_IS_KNOWN_SMALL(" + Each->getNameAsString() + ")");
  if (!IsShort.empty() && IsShort.size() == Counts.size())
    IsRight.push_back("!(" + join(IsShort, " && ") + ")");
  for (const KnownArgument &Each : D.Fast.Pays.Arguments)
    if (Each.Divides && Each.IsAlwaysKnown && !Each.IsHandedOn &&
        !D.Result.NoBenefit)
      D.Result.NoBenefit = {Reason::NoBenefit, *Each.Passed,
                            "every call passes a constant divisor, which only "
                            "the original can make use of"};
  bool IsPlain =
      Size.IsPlain && IsRight.empty() && Pays.size() == (Size.Text != "1");
  IsRight.insert(IsRight.begin(),
                 "HONE_PAYS(" + (Pays.empty() ? "1" : join(Pays, " && ")) +
                     ")");
  append_range(IsRight, D.Fast.RoundsAlike);
  return {join(IsRight, " && "), IsPlain};
}

} // namespace hone
