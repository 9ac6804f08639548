// Shares loops among OpenMP threads, with the same bits on any number of them.
//
// A nest that has a better order gets threads in that order. Any other loop
// gets them where it stands, if its verdict or its dependences allow.

#ifndef HONE_REWRITERS_OPENMP_OPENMP_H
#define HONE_REWRITERS_OPENMP_OPENMP_H

#include "hone/rewriters/Rewriters.h"

namespace hone {

void proposeThreads(Unit &U, Callers &Known, const Settings &Given,
                    Proposals &Found);

} // namespace hone

#endif
