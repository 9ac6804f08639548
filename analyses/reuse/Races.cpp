// Finds the races that scalar replacement would make worse: it cannot carry a
// value along a parallel loop, and the rest of such a region is not worth
// speeding up.

#include "hone/analyses/reuse/Dependences.h"

using namespace clang;

namespace hone::reuse {
namespace {

constexpr int64_t MaxDistance = 4;

class RaceFinder {
public:
  RaceFinder(const Unit &U, Body &Code, const Node &Loop)
      : U(U), Code(Code), Loop(Loop) {}

  /// What the iterations do, or "".
  std::string find() {
    for (const Assignment &Each : Code.Assignments)
      if (accumulates(Each))
        return "every iteration updates '" + Each.Variable->getNameAsString() +
               "'";
    for (const Reference &Write : Code.referencesIn(Loop)) {
      if (!Write.Writes || !isPlain(Write))
        continue;
      for (const Reference &Read : Code.referencesIn(Loop)) {
        if (!Read.Reads || Read.At.From != Write.At.From || !isPlain(Read))
          continue;
        if (Read.At == Write.At && !tellsIterationsApart(Write))
          return "every iteration updates " + quoted(U, *Write.Written);
        if (Read.At != Write.At && recurs(Write, Read))
          return "one iteration writes " + quoted(U, *Write.Written) +
                 " and another reads it as " + quoted(U, *Read.Written);
      }
    }
    return "";
  }

private:
  /// Whether only loops, and no test, lead to \p At.
  bool isAlwaysRun(const Node *At) const {
    for (; At != &Loop; At = At->Parent) {
      if (!At->Parent || At->Parent->Kind == Node::If ||
          At->Parent->Kind == Node::Switch)
        return false;
      for (const Node *Earlier : At->Parent->Children) {
        if (Earlier == At)
          break;
        if (Earlier->JumpsOut)
          return false;
      }
    }
    return true;
  }

  bool isPlain(const Reference &Use) const {
    return Use.IsReplaceable && !Use.IsConditional && isAlwaysRun(Use.In);
  }

  bool accumulates(const Assignment &Update) const {
    const VarDecl &Variable = *Update.Variable;
    auto IsPrivate = [&](const Operand &Each) {
      return Each.Variable == &Variable && (Each.Role == Operand::Private ||
                                            Each.Role == Operand::FirstPrivate);
    };
    auto Resets = [&](const Assignment &Other) {
      return Other.Variable == &Variable && !Other.Accumulates &&
             Other.In->isWithin(Loop);
    };
    auto Names = [&](const Stmt &S) {
      std::optional<Construct> Directive = constructOf(S);
      return Directive && llvm::any_of(Directive->Operands, IsPrivate);
    };
    return Update.Accumulates && !Update.IsConditional &&
           Update.In->Kind == Node::Simple && isAlwaysRun(Update.In) &&
           !Code.Uses.isDeclaredIn(Variable, *Loop.Core) &&
           (Loop.Binder->IsOpenACC ||
            !Code.Uses.isDeclaredIn(Variable, Code.Whole)) &&
           Variable.hasLocalStorage() &&
           !Variable.getType()->isReferenceType() &&
           llvm::none_of(Code.Assignments, Resets) &&
           !contains(Code.Whole, Names);
  }

  /// Whether \p P may take other values in each iteration. \p Inner is the
  /// innermost loop around it.
  bool differs(const Polynomial &P, const Node *Inner) const {
    return Code.Values.mentions(P, [&](AtomId Id) {
      const model::Term &Each = Code.Values[Id];
      for (const Node *At = Inner; At; At = At->Enclosing)
        if (At->Counts && At->Counts->Id == Id)
          return At->isWithin(Loop) &&
                 (At == &Loop || !At->Counts->Start || !At->Counts->Lead);
      // It may be the thread's number.
      return llvm::is_contained({model::Term::Opaque, model::Term::Load,
                                 model::Term::Counter, model::Term::Choice},
                                Each.Kind);
    });
  }

  bool tellsIterationsApart(const Reference &Use) const {
    return llvm::any_of(Use.At.Path, [&](const Step &Each) {
      return differs(Each.Index, Use.In->Enclosing);
    });
  }

  bool recurs(const Reference &Write, const Reference &Read) const {
    if (!Loop.Counts || !Loop.Counts->step())
      return false;
    // A red-black sweep starts its inner loop by turns, and never meets itself.
    for (const Reference *Each : {&Write, &Read})
      for (const Node *At = Each->In->Enclosing; At && At != &Loop;
           At = At->Enclosing)
        if (!At->Counts || std::abs(At->Counts->step().value_or(0)) != 1)
          return false;
    int64_t Length = Loop.Counts->Lead.value_or(Polynomial::inexact())
                         .asNumber()
                         .value_or(INT64_MAX);
    for (int64_t Distance = -MaxDistance; Distance <= MaxDistance; ++Distance)
      if (std::abs(Distance * *Loop.Counts->step()) < Length &&
          Code.shifted(Write.At, *Loop.Counts, Distance) == Read.At)
        return true;
    return false;
  }

  const Unit &U;
  Body &Code;
  const Node &Loop;
};

} // namespace

std::optional<Decline> findRace(const Unit &U, Body &Code,
                                const Construct &Region) {
  if (Region.Kind == Construct::Serial)
    return std::nullopt;
  // An inner loop that races is the better place for advice.
  for (const Node &Loop : llvm::reverse(Code.Nodes)) {
    if (!Loop.Binder || !(Loop.Binder->Schedule == Construct::Shared ||
                          (Loop.Binder->Schedule == Construct::Unstated &&
                           Region.Kind == Construct::Parallel)))
      continue;
    // A call may take a lock, and a single iteration has no rival.
    if (Loop.Fence || (Loop.Counts && Loop.Counts->Lead &&
                       isPositive(Code, 2 - *Loop.Counts->Lead, nullptr)))
      continue;
    std::string Finding = RaceFinder(U, Code, Loop).find();
    if (Finding.empty())
      continue;
    std::string Name =
        Loop.Counts
            ? "the loop over '" + Loop.Counts->Variable->getNameAsString() + "'"
            : "this loop";
    return Decline{Reason::RacingLoop, U.placeOf(Loop.Core->getBeginLoc()),
                   Name + " is parallel, but " + Finding +
                       (Region.IsOpenACC
                            ? "; it needs 'seq', or a 'reduction'"
                            : "; it needs a 'reduction', or no directive")};
  }
  return std::nullopt;
}

} // namespace hone::reuse
