// Runs LLVM's passes and analyses on single functions, in memory.

#ifndef HONE_ANALYSES_FRONTEND_PASSES_H
#define HONE_ANALYSES_FRONTEND_PASSES_H

#include "llvm/Passes/PassBuilder.h"

namespace hone {

class Passes {
public:
  Passes();

  /// Runs \p Pipeline, written as for `opt -passes`.
  void run(llvm::StringRef Pipeline, llvm::Function &Function);

  /// Runs the first half of -O3 on \p Kept and what they need, and deletes
  /// the rest of their module.
  void simplifyFor(llvm::ArrayRef<llvm::Function *> Kept);

  template <typename Analysis>
  typename Analysis::Result &get(llvm::Function &Function) {
    return Functions.getResult<Analysis>(Function);
  }

private:
  llvm::PassBuilder Builder;
  llvm::LoopAnalysisManager Loops;
  llvm::FunctionAnalysisManager Functions;
  llvm::CGSCCAnalysisManager Components;
  llvm::ModuleAnalysisManager Modules;
};

} // namespace hone

#endif
