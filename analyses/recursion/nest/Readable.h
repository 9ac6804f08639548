// The guard reads only what the original would read.
//
// Some values that control needs lie behind pointers that only the work
// follows. The guard may read those once its earlier tests show that this work
// will run.

#ifndef HONE_ANALYSES_RECURSION_NEST_READABLE_H
#define HONE_ANALYSES_RECURSION_NEST_READABLE_H

#include "recursion/proof/Proof.h"

namespace hone::recursion {

/// Before the proof is concluded: excludes entries where such work is idle.
void demandReaders(Proof &P, llvm::ArrayRef<Instances> Statements);

/// `p->cells` needs a record at `p`, even if no cell is read.
bool mayFormAddress(Proof &P, llvm::ArrayRef<Instances> Statements,
                    const Array &Memory);

/// Last of all: puts the tests in a safe order, and lists the wide givens.
std::optional<Decline> finishGuard(Proof &P,
                                   llvm::ArrayRef<Instances> Statements);

} // namespace hone::recursion

#endif
