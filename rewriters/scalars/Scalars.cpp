#include "scalars/Scalars.h"

#include "region/Regions.h"
#include "scalars/Draft.h"
#include "scalars/Lambdas.h"

namespace hone {

void proposeScalars(Unit &U, Callers &Known, const Settings &Given,
                    Proposals &Found) {
  auto IsFree = [&](const Construct &Region) {
    return !isTaken(U, Found, Region.Directive->getBeginLoc());
  };
  llvm::append_range(Found.Candidates,
                     reuse::planRegions(U, Known, Given, "scalars", IsFree,
                                        reuse::keepElements));
  proposeLambdas(U, Given, Found);
}

} // namespace hone
