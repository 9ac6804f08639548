// Where a unit launches and configures its kernels.

#ifndef HONE_ANALYSES_LAUNCHES_H
#define HONE_ANALYSES_LAUNCHES_H

#include "hone/analyses/Unit.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/MapVector.h"

namespace hone {

/// One `<<<...>>>` in the text. In a template it stands for several calls.
struct Launch {
  std::vector<const clang::CUDAKernelCallExpr *> Calls;
  const clang::FunctionDecl *Caller = nullptr;
  /// What each call launches, by definitionOf(); null if it is a pointer.
  llvm::SmallPtrSet<const clang::FunctionDecl *, 1> Kernels;
  /// Whether the name could select another overload, given other types.
  bool MayChooseOtherwise = false;

  /// The size of the dimension that \p Index, like `threadIdx.y`, counts in, if
  /// it is a constant.
  std::optional<uint64_t> extentOf(llvm::StringRef Index) const;
  /// Whether it changes a variable that both `<<<>>>` and the arguments use.
  bool dependsOnOrder() const;
};

/// A call of cudaLaunchKernel that names its kernel.
struct ApiLaunch {
  const clang::CallExpr *Call;
  const clang::DeclRefExpr *Kernel;
  const clang::FunctionDecl *Caller;
};

struct KernelUses {
  std::vector<ApiLaunch> ApiLaunches;
  llvm::MapVector<clang::SourceLocation, Launch> Launches;
  /// Those in templates that the unit does not instantiate.
  std::vector<const clang::CUDAKernelCallExpr *> Dormant;
  /// Calls that configure or load a kernel, like cudaFuncSetAttribute.
  llvm::DenseMap<const clang::FunctionDecl *, const clang::CallExpr *> Settings;
};

KernelUses kernelUsesOf(const Unit &U);

/// Whether \p Function is marked for the device, and is what a kernel would
/// call of a lambda or another function object.
bool isDeviceFunctor(const clang::FunctionDecl &Function);

/// The text that defines \p Function, or its first declaration without one.
const clang::FunctionDecl *definitionOf(const clang::FunctionDecl &Function);

} // namespace hone

#endif
