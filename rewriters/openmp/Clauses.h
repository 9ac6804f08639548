// The clauses of a parallel loop, of which threads can have only those that
// keep the bits and fit a stack.

#ifndef HONE_REWRITERS_OPENMP_CLAUSES_H
#define HONE_REWRITERS_OPENMP_CLAUSES_H

#include "hone/analyses/Traits.h"
#include "loops/NestEditor.h"

namespace hone {

struct Clauses {
  std::string Text; ///< For `omp for`, each with a blank in front.
  /// Of the copies that take some of a thread's stack.
  std::vector<std::string> Sizes;
  /// Private arrays that might not fit a stack, with their uses in the loop.
  std::map<std::string, std::vector<reuse::Extent>> OnHeap;
  /// Sums into a variable whose terms must be added in their order.
  std::vector<const clang::BinaryOperator *> OrderedSums;
  bool Reassociates = false;
  bool DependsOnOrder = false; ///< It has `linear`, or asks for a last value.
};

/// \p Directive is the one that \p Verdict has for \p Loop.
OrDecline<Clauses> clausesOf(const NestEditor &Edits, const reuse::Node &Loop,
                             const LoopTraits &Verdict,
                             llvm::StringRef Directive, bool MayReassociate);

} // namespace hone

#endif
