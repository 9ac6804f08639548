// What the formats of `hone analyze` say in the same words.

#ifndef HONE_SRC_ANALYZE_WORDING_H
#define HONE_SRC_ANALYZE_WORDING_H

#include "hone/analyses/Traits.h"

namespace hone {

llvm::StringRef nameOf(Dependence::DependenceKind Kind);
llvm::StringRef nameOf(AliasNode::NodeKind Kind);

/// Whether \p Loop would be parallel if its pointers were known to be apart.
bool onlyAliasingBlocks(const LoopTraits &Loop);

/// Like "'a' lies apart from 'b' and 'c', and ld >= n".
std::string describe(llvm::ArrayRef<Proviso> Provisos);

/// Sentences on the verdict: the pointers that alone keep \p Loop serial, or
/// what running it in parallel does to floating-point results.
std::vector<std::string> remarksOn(const LoopTraits &Loop);

/// "a, b, c and 4 more".
std::string listed(llvm::ArrayRef<std::string> Items, size_t Limit);

} // namespace hone

#endif
