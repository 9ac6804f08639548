// Bounds a polynomial, under the facts that hold somewhere, by a Range.

#ifndef HONE_ANALYSES_MEMORY_BOUNDS_H
#define HONE_ANALYSES_MEMORY_BOUNDS_H

#include "memory/Facts.h"

namespace hone {

class Bounds {
public:
  Bounds(const Settled &Code, EntryValues &Entry, FactFinder &Branches,
         RangePool &Pool)
      : Code(Code), Known(Code.Terms), Entry(Entry), Branches(Branches),
        Pool(Pool) {}

  const Range *of(Polynomial P, const Facts &Holding);

private:
  /// What one iteration adds to a counter.
  struct Step {
    const Range *Amount = nullptr; ///< Null if it is no addition.
    bool MayWrap = false;
  };

  Polynomial withSums(Polynomial P, const Facts &Holding);
  const Range *ofTerms(const Polynomial &P, const Facts &Holding);
  const Range *anyOf(const model::Term &Value);
  Facts forChoice(const model::Term &Choice, size_t Number,
                  const Facts &Holding);
  const Range *ofAtom(AtomId Id, const Facts &Holding);
  const Range *unconstrained(AtomId Id, const Facts &Holding);
  const Range *constrain(const Range *Values, AtomId Id, const Facts &Holding);
  const Range *narrow(const Range *Values, const Fact &By,
                      const Facts &Holding);
  const Range *overflowOf(AtomId Conversion, AtomId Id, const Range *Values,
                          const Facts &Holding);
  const Range *make(Range::Operation Op, llvm::ArrayRef<const Range *> Operands,
                    IntegerType Type = {}) {
    return Pool.make(Op, Operands, Type);
  }

  // Counters.cpp
  const Range *ofCounter(AtomId Id, const Facts &Holding);
  const Range *firstOf(AtomId Id, const Facts &Holding);
  const Range *courseOf(AtomId Id, const Range *First, Step Each);
  const Range *scaledCourseOf(AtomId Id, const Range *First);
  const Range *travelled(AtomId Id, Step Each, const Facts &Holding);
  const Range *iterationsBefore(AtomId Id, const Facts &Holding);
  Step stepOf(AtomId Id);
  Step distance(AtomId From, const Polynomial &To, const Facts &Holding);

  const Facts &atBackEdge(AtomId Counter);

  const Settled &Code;
  const model::Terms &Known;
  EntryValues &Entry;
  FactFinder &Branches;
  RangePool &Pool;
  std::map<std::pair<AtomId, std::vector<const Fact *>>, const Range *> Cache;
  std::map<AtomId, Step> Steps;

  std::set<AtomId> InProgress;
  /// Past this many evaluations, atoms get only the bounds of their types.
  unsigned Budget = 50'000;
};

} // namespace hone

#endif
