// Judges a program's loops in workers.

#ifndef HONE_SRC_WORKERS_VERDICTS_H
#define HONE_SRC_WORKERS_VERDICTS_H

#include "hone/analyses/Program.h"
#include "workers/Findings.h"

namespace hone {

/// Those of the first units, which are named \p Files.
std::vector<LoopVerdict> judgeLoops(Program &Linked,
                                    llvm::ArrayRef<std::string> Files,
                                    const WorkerLimits &Limits,
                                    Problems &Errors);

} // namespace hone

#endif
