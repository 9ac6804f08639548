#include "memory/Trips.h"

using namespace llvm;

namespace hone {
namespace {

/// The test that keeps \p L going, if only an error can end it otherwise.
std::optional<std::pair<const ICmpInst *, bool>> testOf(const Loop &L) {
  SmallVector<Loop::Edge> Exits;
  L.getExitEdges(Exits);
  erase_if(Exits, [](const Loop::Edge &Each) {
    return isa<UnreachableInst>(Each.second->getTerminator()) ||
           Each.second->isEHPad();
  });
  const auto *Branch =
      Exits.size() == 1 ? dyn_cast<BranchInst>(Exits[0].first->getTerminator())
                        : nullptr;
  if (!Branch || !isa<ICmpInst>(Branch->getCondition()))
    return std::nullopt;
  return std::pair(cast<ICmpInst>(Branch->getCondition()),
                   L.contains(Branch->getSuccessor(0)));
}

/// About as many as the machine runs in one iteration.
double instructionsIn(const Loop &L) {
  double Count = 0;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block) {
      bool IsFloat = I.getType()->isFPOrFPVectorTy();
      // Most index arithmetic goes into addresses, or leaves the loop.
      Count += isa<StoreInst, CmpInst, CallBase>(I) ||
                       (isa<BinaryOperator>(I) && IsFloat)
                   ? 1
               : isa<LoadInst, BinaryOperator>(I) ? 0.5
                                                  : 0;
    }
  return Count + 1;
}

class TripCounter {
public:
  TripCounter(Values &Known, RangePool &Pool,
              function_ref<bool(const Range &)> IsAtHand)
      : Known(Known), Pool(Pool), IsAtHand(IsAtHand) {}

  Work of(const Loop &L) {
    double Share = 1;
    const Range *Count = tripsOf(L, Share);
    Work Result{.Cost = L.isInnermost() ? instructionsIn(L) : 0};
    for (const Loop *Inner : L)
      Result.add(of(*Inner));
    Result.Cost *= Count ? Share : 1;
    Result.repeat(Count);
    return Result;
  }

private:
  Polynomial unwrapped(const Polynomial &P) const {
    return P.substitute([&](AtomId Id) {
      return Known[Id].Kind == Atom::Wrapped || Known[Id].Kind == Atom::Sum
                 ? unwrapped(Known[Id].Operands[0])
                 : Polynomial::term({Id});
    });
  }

  /// \p Share becomes the part of the result that really runs.
  const Range *tripsOf(const Loop &L, double &Share) {
    auto Test = testOf(L);
    if (!Test || !L.getLoopLatch())
      return nullptr;
    for (const Comparison &Holds : Known.compare(*Test->first, Test->second))
      for (const PHINode &Phi : L.getHeader()->phis()) {
        std::optional<AtomId> Id = Known.counterOf(Phi);
        Polynomial Room = unwrapped(Holds.Difference);
        std::optional<int64_t> Slope =
            Id ? Room.factorOf(*Id).value_or(0).asNumber() : std::nullopt;
        if (Slope.value_or(0) == 0)
          continue;
        Polynomial Own = Polynomial::term({*Id}),
                   First = unwrapped(Known[*Id].Operands[0]);
        Polynomial Step =
            unwrapped(Known.of(*Phi.getIncomingValueForBlock(L.getLoopLatch()),
                               true)) -
            Own;
        if (Step == 0 || is_contained(Step.atoms(), *Id))
          continue;
        Room = Room + (First - Own) * *Slope;
        if (Holds.NotEqual && (*Slope > 0) == (Step.asNumber().value_or(1) > 0))
          Room = -Room, Slope = -*Slope;
        const Range *Stride = formulaOf(*Slope < 0 ? Step : -Step);
        bool IsGiven = Stride->Op == Range::Given;
        Share /=
            std::abs(double(*Slope) *
                     double(Step.asNumber().value_or(IsGiven ? 1 : FewTrips)));
        Room = widest(Room + !Holds.NotEqual, Share);
        First = widest(First, Share);
        Courses[*Id] = *Slope < 0 ? std::pair(First, First + Room)
                                  : std::pair(First - Room, First);
        // A border costs the test an instruction, and hardly changes the count.
        if (!Room.asNumber())
          Room = Room - Room.coefficientOf({});
        return IsGiven ? Pool.make(Range::Div, {formulaOf(Room), Stride})
                       : formulaOf(Room);
      }
    return nullptr;
  }

  /// \p P with outer counters where they make it greatest, as in a triangle.
  Polynomial widest(const Polynomial &P, double &Share) const {
    Share /= any_of(P.atoms(), [&](AtomId Id) { return Courses.contains(Id); })
                 ? 1.5
                 : 1;
    return P.substitute([&](AtomId Id) {
      auto Course = Courses.find(Id);
      return Course == Courses.end()     ? Polynomial::term({Id})
             : P.coefficientOf({Id}) < 0 ? Course->second.first
                                         : Course->second.second;
    });
  }

  const Range *formulaOf(const Polynomial &P) {
    return hone::formulaOf(P, Pool,
                           [&](AtomId Id) { return formulaOf(Known[Id]); });
  }

  const Range *formulaOf(const Atom &Value) {
    if (Value.Kind == Atom::Given && IsAtHand(*Value.Input))
      return Value.Input;
    if (Value.Kind != Atom::Operation || Value.Operands.size() != 2)
      return Pool.any();
    const Range *Left = formulaOf(unwrapped(Value.Operands[0])),
                *Right = formulaOf(unwrapped(Value.Operands[1]));
    if (Value.Op == Range::ShiftRight)
      return Pool.make(Range::Div, {Left, Pool.make(Range::Power, {Right})});
    return Pool.make(Value.Op, {Left, Right});
  }

  Values &Known;
  RangePool &Pool;
  function_ref<bool(const Range &)> IsAtHand;
  /// The least and the greatest value of each counter that was met.
  std::map<AtomId, std::pair<Polynomial, Polynomial>> Courses;
};

} // namespace

Work workOf(Values &Known, const LoopInfo &Loops, RangePool &Pool,
            function_ref<bool(const Range &)> IsAtHand) {
  TripCounter Counter(Known, Pool, IsAtHand);
  Work Result;
  for (const Loop *Each : Loops)
    Result.add(Counter.of(*Each));
  return Result;
}

} // namespace hone
