// Edits a kernel's launches so that they go through its launcher:
//
//   k<T><<<grid, block>>>(x)   becomes   /*hone*/ k_launch<T>(grid, block)(x)
//   cudaLaunchKernel(k)        becomes   /*hone*/ k_launch::cudaLaunchKernel(k)
//
// The launch stays one expression, each operand is evaluated once, and the
// configuration still comes before the arguments.

#ifndef HONE_REWRITERS_VERSION_LAUNCHSITES_H
#define HONE_REWRITERS_VERSION_LAUNCHSITES_H

#include "hone/analyses/Launches.h"
#include "hone/rewriters/Plan.h"

namespace hone {

/// Where a Site for \p Call starts, which may be in a macro's definition.
Place placeOf(const Unit &U, const Launch &Call);
const clang::DeclRefExpr *nameIn(const Launch &Call);

/// Whether a launcher that another unit puts next to the kernel of \p Call
/// would be in this unit too.
bool namesKernelOfHeader(const Unit &U, const clang::CUDAKernelCallExpr &Call);

bool isBefore(const Unit &U, clang::SourceLocation A, clang::SourceLocation B);
/// Whether \p Needed is compiled in every configuration in which \p User is.
bool isCompiledWith(Unit &U, clang::SourceLocation Needed,
                    clang::SourceLocation User);

struct LaunchSites {
  std::vector<Site> Edited;
  std::optional<Decline> Skipped; ///< The first that is not.
};

/// \p Objection says why the launcher \p Entry cannot serve a launch, or "".
LaunchSites
editLaunches(Unit &U, const KernelUses &Uses, const clang::FunctionDecl &Kernel,
             llvm::StringRef Entry,
             llvm::function_ref<std::string(const Launch &)> Objection);

std::optional<Site> editApiLaunch(const Unit &U, const ApiLaunch &Call,
                                  llvm::StringRef Entry);

} // namespace hone

#endif
