// Without a profile, a guess at which outcomes matter most.

#ifndef HONE_SRC_REPORT_LEADS_H
#define HONE_SRC_REPORT_LEADS_H

#include "hone/analyses/Skeleton.h"
#include "report/Outcome.h"

#include "llvm/Support/raw_ostream.h"

namespace hone {

/// Prints the few largest gains to expect, and the few declines that the user
/// could do most about. Prints nothing if there are few outcomes in all.
void printLeads(llvm::raw_ostream &OS, llvm::ArrayRef<Outcome> Outcomes,
                llvm::ArrayRef<Skeleton> Functions, Sources &Files);

} // namespace hone

#endif
