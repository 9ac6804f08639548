// Sends a kernel's launches through a launcher, which picks the clone or the
// original:
//
//   k<T><<<grid, block>>>(x)   becomes   /*hone*/ k_launch<T>(grid, block)(x)
//
// The launch stays one expression, each operand is evaluated once, and the
// configuration still comes before the arguments.

#ifndef HONE_REWRITERS_RESTRICT_LAUNCHER_H
#define HONE_REWRITERS_RESTRICT_LAUNCHER_H

#include "Guard.h"
#include "hone/analyses/Launches.h"

namespace hone {

/// Where a Site for \p Call starts.
Place placeOf(const Unit &U, const Launch &Call);

/// Adds the launcher and the launches to \p Result, whose one block has the
/// clone and the guard. Launches that race go to \p Races instead.
void addLauncher(Unit &U, const FunctionText &Kernel, const KernelUses &Uses,
                 llvm::ArrayRef<std::string> IgnoredIndices,
                 llvm::StringRef Clone, const Guard &Test, Plan &Result,
                 std::vector<Decline> &Races);

} // namespace hone

#endif
