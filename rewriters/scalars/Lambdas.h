// Scalar replacement in the lambdas and functors that kernels are handed.

#ifndef HONE_REWRITERS_SCALARS_LAMBDAS_H
#define HONE_REWRITERS_SCALARS_LAMBDAS_H

#include "hone/rewriters/Rewriters.h"

namespace hone {

void proposeLambdas(Unit &U, const Settings &Given, Proposals &Found);

} // namespace hone

#endif
