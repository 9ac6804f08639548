// Keeps a version from giving the compiler a new way to round.

#ifndef HONE_REWRITERS_VERSION_EXACTNESS_H
#define HONE_REWRITERS_VERSION_EXACTNESS_H

#include "version/Frames.h"

namespace hone {

/// Declines if the version would wake a freedom that the command gives, and
/// has the guard test for those that another build might. Marks the plan as
/// inexact if the compiler may choose otherwise among freedoms that it had.
std::optional<Decline> keepBits(const Draft &D);

/// Whether a compiler that works out the code itself may get other bits than
/// the code does when it runs.
bool foldsOtherwise(const Unit &U, const Rounding &Rounds);

} // namespace hone

#endif
