// The variables of which each thread has its own, once OpenMP is on.

#ifndef HONE_ANALYSES_PERTHREAD_H
#define HONE_ANALYSES_PERTHREAD_H

#include "llvm/ADT/StringSet.h"

namespace hone {

class Unit;

/// Leaves out those that are thread-local in this parse, unless there are
/// others.
llvm::StringSet<> perThreadNames(const Unit &U);

} // namespace hone

#endif
