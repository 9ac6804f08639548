// What the parser says while it runs and the AST does not keep.

#ifndef HONE_ANALYSES_FRONTEND_PARSELOG_H
#define HONE_ANALYSES_FRONTEND_PARSELOG_H

#include "hone/analyses/Unit.h"

#include "clang/AST/ASTConsumer.h"

#include <functional>

namespace hone {

struct ParseLog {
  std::vector<clang::FileID> UserFiles;
  std::vector<MacroUse> MacroUses;
  std::vector<clang::SourceRange> Skipped;
  std::vector<OmittedFunction> Omitted;
  /// By definition, a directive that Clang rejected or partly ignored.
  llvm::DenseMap<const clang::FunctionDecl *, Message> RejectedDirectives;
  /// The parser's calls to its consumer. Code generation replays them once the
  /// AST is complete, and only for units that need IR.
  std::vector<std::function<void(clang::ASTConsumer &)>> ConsumerCalls;
};

/// The file that holds \p ID, absolute and with links resolved.
std::string realPathOf(const clang::SourceManager &Sources, clang::FileID ID);

} // namespace hone

#endif
