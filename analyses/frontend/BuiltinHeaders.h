// The headers that other compilers have and Clang lacks.

#ifndef HONE_ANALYSES_FRONTEND_BUILTINHEADERS_H
#define HONE_ANALYSES_FRONTEND_BUILTINHEADERS_H

#include "hone/compile_commands/Translate.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace hone {

constexpr llvm::StringLiteral PreludePath = "/hone-builtin/cuda_prelude.h";
constexpr llvm::StringLiteral DroppedPath = "/hone-builtin/cuda_dropped.h";
constexpr llvm::StringLiteral GccTypesPath = "/hone-builtin/gcc_types.h";
/// Stands in for a toolkit's headers.
constexpr llvm::StringLiteral CudaFolder = "/hone-builtin/cuda";
/// To be searched after every other folder.
constexpr llvm::StringLiteral BuiltinFolder = "/hone-builtin/include";

/// With links to those of the user's own toolkit and compiler.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
builtinHeaders(const ClangCommand &Command, llvm::StringRef ClangHeaders);

} // namespace hone

#endif
