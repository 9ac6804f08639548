// What rules out every rewrite of a unit.

#ifndef HONE_REWRITERS_VETOES_H
#define HONE_REWRITERS_VETOES_H

#include "hone/analyses/Unit.h"
#include "hone/rewriters/Plan.h"

namespace hone {

void applyVetoes(const Unit &U, Proposals &Found);

} // namespace hone

#endif
