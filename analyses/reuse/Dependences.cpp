#include "hone/analyses/reuse/Dependences.h"

using namespace clang;

namespace hone::reuse {
namespace {

using Loops = std::optional<std::vector<const Node *>>;

/// Replaces counters by their worst values, from \p Loop outwards. A bound does
/// not change inside its loop, so it holds in terms of the current values.
bool isNotNegative(const Body &Code, const Polynomial &P, const Node *Loop,
                   const Node *Innermost) {
  if (std::optional<int64_t> Number = P.asNumber())
    return *Number >= 0;
  // The loops around have been entered.
  for (const Node *Each = Innermost; Each; Each = Each->Enclosing)
    if (const std::optional<Counter> &Counts = Each->Counts;
        Counts && Counts->Least && Counts->Most &&
        P.leadOver(*Counts->Most - *Counts->Least).value_or(-1) >= 0)
      return true;

  for (; Loop && P.isExact(); Loop = Loop->Enclosing) {
    const std::optional<Counter> &Counts = Loop->Counts;
    std::optional<Polynomial> Factor =
        Counts ? P.factorOf(Counts->Id) : std::nullopt;
    if (!Factor || *Factor == 0)
      continue;
    auto HoldsAt = [&](const std::optional<Polynomial> &Worst, int64_t Sign) {
      return Worst &&
             isNotNegative(Code, *Factor * Sign, Loop->Enclosing, Innermost) &&
             isNotNegative(
                 Code, P + *Factor * (*Worst - Polynomial::term({Counts->Id})),
                 Loop->Enclosing, Innermost);
    };
    return HoldsAt(Counts->Least, 1) || HoldsAt(Counts->Most, -1);
  }
  return false;
}

Loops loopsIn(const Node &N, ArrayRef<const Reference *> Wanted) {
  if (llvm::any_of(Wanted, [&](const Reference *Each) {
        return Each->In == &N && !Each->IsConditional;
      }))
    return std::vector<const Node *>();
  if (N.Kind == Node::Block)
    return loopsLeadingTo(N.Children, Wanted);
  if (N.Kind == Node::Loop) {
    Loops Inside = loopsIn(*N.Children.front(), Wanted);
    if (Inside && !isa<DoStmt>(N.Core))
      Inside->push_back(&N);
    return Inside;
  }
  if (N.Kind != Node::If || N.Children.size() < 2)
    return std::nullopt;
  Loops Then = loopsIn(*N.Children[0], Wanted),
        Else = Then ? loopsIn(*N.Children[1], Wanted) : std::nullopt;
  return Else && Then->empty() && Else->empty() ? Then : std::nullopt;
}

} // namespace

bool isPositive(const Body &Code, const Polynomial &P, const Node *Loop) {
  return isNotNegative(Code, P - 1, Loop, Loop);
}

// A subscript stays within its own dimension, so one difference is enough.
bool areDistinct(const Body &Code, const Address &A, const Address &B,
                 const Node *Loop) {
  for (auto [Own, Other] : llvm::zip(A.Path, B.Path)) {
    if (Own.Member || Other.Member) {
      if (Own.Member != Other.Member)
        return Own.Member && Other.Member;
      continue;
    }
    if (isPositive(Code, Own.Index - Other.Index, Loop) ||
        isPositive(Code, Other.Index - Own.Index, Loop))
      return true;
  }
  return false;
}

Loops loopsLeadingTo(Span Statements, ArrayRef<const Reference *> Wanted) {
  Loops Best;
  for (const Node *Each : Statements) {
    Loops Found = loopsIn(*Each, Wanted);
    if (Found && (!Best || Found->size() < Best->size()))
      Best = std::move(Found);
    if (Each->JumpsOut || (Best && Best->empty()))
      break;
  }
  return Best;
}

std::vector<const Reference *>
exposedReadsOf(ArrayRef<const Reference *> Uses) {
  std::vector<const Reference *> Exposed;
  for (auto [Number, Use] : llvm::enumerate(Uses)) {
    // In a block that takes statements, no label lets control skip one.
    auto Precedes = [&](const Reference *Earlier) {
      const Node &At = *Earlier->In;
      return Earlier->Writes && !Earlier->IsConditional &&
             At.Kind == Node::Simple && &At != Use->In &&
             At.Parent->TakesStatements && Use->In->isWithin(*At.Parent);
    };
    if (Use->Reads && llvm::none_of(Uses.take_front(Number), Precedes))
      Exposed.push_back(Use);
  }
  return Exposed;
}

} // namespace hone::reuse
