// One guard is compiled for every instantiation of a template, also for those
// whose types its tests then reject.

#ifndef HONE_REWRITERS_VERSION_INSTANTIATIONS_H
#define HONE_REWRITERS_VERSION_INSTANTIATIONS_H

#include "hone/analyses/Unit.h"

namespace hone {

/// \p Function itself, or if it is a template its instantiated definitions.
std::vector<const clang::FunctionDecl *>
instancesOf(const clang::FunctionDecl &Function);

/// Declines if what a guard does with one of the \p Parameters, such as
/// `sizeof *p` or `view.rows`, may compile in only some instantiations.
std::optional<Decline> checkAlike(const Unit &U,
                                  const clang::FunctionDecl &Function,
                                  llvm::ArrayRef<unsigned> Parameters);

} // namespace hone

#endif
