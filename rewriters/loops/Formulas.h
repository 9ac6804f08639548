// The bounds and tests of generated loops as C.

#ifndef HONE_REWRITERS_LOOPS_FORMULAS_H
#define HONE_REWRITERS_LOOPS_FORMULAS_H

#include "hone/analyses/schedule/AffineNest.h"

#include <string>

namespace hone {

class Formulas {
public:
  /// In `long`, where `int` might not do.
  std::string valueOf(const Polynomial &P);
  /// The greatest of lower bounds for a \p Sign of 1, and the least of upper
  /// ones for -1; plus \p Offset.
  std::string limitOf(llvm::ArrayRef<schedule::Bound> Bounds, int Sign,
                      int64_t Offset = 0);
  /// One for each constraint, or pair that makes an equation.
  std::vector<std::string> testsOf(const schedule::Constraints &All);
  std::string testOf(const schedule::Test &Any);

  std::map<AtomId, std::string> Names;
  std::set<AtomId> Sizes; ///< Of tiles, which read best at the end.
  std::set<AtomId> Used;
  bool IsComplete = true; ///< Each atom has had a name.

private:
  std::string comparison(const Polynomial &Margin, bool IsEquation);
};

} // namespace hone

#endif
