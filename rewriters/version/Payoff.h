// The tests that come before a guard, so that a call which cannot repay one
// pays for a comparison or two.

#ifndef HONE_REWRITERS_VERSION_PAYOFF_H
#define HONE_REWRITERS_VERSION_PAYOFF_H

#include "version/Frames.h"

namespace hone {

struct EntryTest {
  std::string Text;
  /// It is one comparison of a variable with a number.
  bool IsPlain = false;
};

/// Objects to the plan if no call can do enough.
EntryTest entryTestOf(const Draft &D);

} // namespace hone

#endif
