// All that is known across functions.

#ifndef HONE_ANALYSES_PROGRAM_FACTS_H
#define HONE_ANALYSES_PROGRAM_FACTS_H

#include "program/Relations.h"
#include "program/Summaries.h"

namespace hone {

struct ProgramFacts {
  ProgramFacts(llvm::ArrayRef<UnitModel> Units, bool IsWhole)
      : Program(Units, IsWhole), Aims(Program), Pairs(Program, Aims),
        Objects(Program, Aims, /*TrustsRestrict=*/false),
        Summaries(summarise(Program, Aims)) {}

  Linked Program;
  PointsTo Aims;
  Relations Pairs;
  /// `restrict` separates only the bytes that are written, not whole objects.
  Relations Objects;
  std::vector<Summary> Summaries;
};

} // namespace hone

#endif
