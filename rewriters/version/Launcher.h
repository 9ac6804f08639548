// Writes a kernel's launcher, a class that picks the clone or the original.

#ifndef HONE_REWRITERS_VERSION_LAUNCHER_H
#define HONE_REWRITERS_VERSION_LAUNCHER_H

#include "version/Guard.h"
#include "version/LaunchSites.h"

namespace hone {

struct KernelClone {
  const FunctionText &Kernel;
  std::string Name;
  /// What it takes after the kernel's own parameters.
  std::vector<std::string> ExtraArguments;
  const Guard &Test;
  llvm::ArrayRef<std::string> IgnoredIndices;
};

/// Adds the launcher and the launches to \p Result, whose last block has the
/// clone and the guard. Launches that race go to \p Races instead.
void addLauncher(Unit &U, const KernelClone &Clone, const KernelUses &Uses,
                 Plan &Result, std::vector<Decline> &Races);

/// Likewise, but the launcher is declared after the kernel's prototype in a
/// header, for other units. Returns false if there is no such place.
bool addExportedLauncher(Unit &U, const KernelClone &Clone,
                         const KernelUses &Uses, Plan &Result);

/// Lists the kernels that \p U defines for other units, and its launches of
/// those that it only declares.
void listSharedKernels(Unit &U, const KernelUses &Uses, Proposals &Found);

} // namespace hone

#endif
