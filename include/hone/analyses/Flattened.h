// A scratch copy of a function, or of one statement, to inline callees into.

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

/// Whether \p Use lies in a scratch function, which is no part of the program.
bool isInScratch(const llvm::User &Use);

struct Flattened {
  static Flattened copyOf(const Unit &U, const clang::FunctionDecl &Source,
                          llvm::Function &Original);

  const clang::FunctionDecl *Source = nullptr;
  const llvm::Function *Original = nullptr;
  ScratchFunction Body;
  /// The definitions that were inlined, each once.
  std::vector<const clang::FunctionDecl *> Callees;
  /// What an argument of Body is. A mere piece of a parameter has no variable.
  struct Incoming {
    const clang::VarDecl *Variable = nullptr;
    bool IsAddress = false; ///< Otherwise it is the variable's value.
  };
  std::vector<Incoming> Arguments;
  /// By their allocas.
  llvm::DenseMap<const llvm::Value *, const clang::VarDecl *> Variables;

  /// The parameter that \p Argument of Body is, unless it is only a piece.
  const clang::ParmVarDecl *parameterOf(const llvm::Argument &Argument) const;
};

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
