// How two pointers lie to each other, judged one call site at a time.

#ifndef HONE_ANALYSES_PROGRAM_RELATIONS_H
#define HONE_ANALYSES_PROGRAM_RELATIONS_H

#include "program/PointsTo.h"

namespace hone {

struct Relation {
  bool IsUnknown = false;
  /// Otherwise they share an object only with the second so many bytes ahead.
  std::set<int64_t> Leads;
  bool IsSometimesApart = false;

  bool isApart() const { return !IsUnknown && Leads.empty(); }
  bool mayBeApart() const {
    return IsUnknown || IsSometimesApart || Leads.empty();
  }
};

class Relations {
public:
  /// Without \p TrustsRestrict, the answers hold even if nothing is written.
  Relations(const Linked &Program, const PointsTo &Aims,
            bool TrustsRestrict = true)
      : Program(Program), Aims(Aims), TrustsRestrict(TrustsRestrict) {}

  /// Within one call of a function, and given that one of the two is written
  /// through. A parameter must be that function's; other pointers may be those
  /// of its callees too.
  const Relation &between(Pointer A, Pointer B);

private:
  bool areApart(Pointer A, Pointer B) const;
  bool excludes(Pointer Parameter, Pointer Other) const;
  Relation derive(Pointer A, Pointer B) const;

  const Linked &Program;
  const PointsTo &Aims;
  bool TrustsRestrict;
  std::map<std::pair<Pointer, Pointer>, Relation> Known;
};

} // namespace hone

#endif
