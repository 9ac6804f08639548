// A scratch copy of a function with its callees inlined and its locals in
// registers. Its accesses are all that a call makes.

#ifndef HONE_ANALYSES_FLATTENED_H
#define HONE_ANALYSES_FLATTENED_H

#include "hone/analyses/Unit.h"

namespace hone {

struct EraseFunction {
  void operator()(llvm::Function *Function) const {
    Function->eraseFromParent();
  }
};
using ScratchFunction = std::unique_ptr<llvm::Function, EraseFunction>;

struct Flattened {
  const clang::FunctionDecl *Source = nullptr;
  const llvm::Function *Original = nullptr;
  ScratchFunction Body;
  /// The definitions that were inlined, each once.
  std::vector<const clang::FunctionDecl *> Callees;

  /// The parameter that \p Argument of Body is, unless it is only a piece.
  const clang::ParmVarDecl *parameterOf(const Unit &U,
                                        const llvm::Argument &Argument) const;
};

/// \p U must have IR.
OrDecline<Flattened> flatten(Unit &U, const clang::FunctionDecl &Function);

/// Inlines the \p Wanted callees, or stops part-way and says why.
std::optional<Decline>
inlineCallees(const Unit &U, Flattened &Function,
              llvm::function_ref<bool(const llvm::Function &)> Wanted);

/// The library function that the user's code calls, if \p Inlined came from
/// that or its callees; or "".
std::string libraryEntryOf(const Unit &U, const llvm::Instruction &Inlined);

/// The name of what \p Call calls, as the user would write it.
std::string calleeName(const Unit &U, const llvm::CallBase &Call);

} // namespace hone

#endif
