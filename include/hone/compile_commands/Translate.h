// Turns a build's compiler command into one that Clang can parse with.

#ifndef HONE_COMPILE_COMMANDS_TRANSLATE_H
#define HONE_COMPILE_COMMANDS_TRANSLATE_H

#include "hone/compile_commands/Database.h"

namespace hone {

enum class Language { C, CXX, CUDA, Other };

/// What the user's compiler may do to floating-point code, so that any edit
/// can change a last bit.
struct FloatFreedom {
  enum Kind {
    None,
    FusesWithFMA, ///< Fuses across statements if the target has FMA.
    Always,       ///< Fuses on any target.
    Reorders,     ///< Fast maths.
  };
  Kind Level = None;
  std::string RestoringFlag; ///< In the spelling of the user's compiler.

  bool operator==(const FloatFreedom &) const = default;
};

/// What else decides the last bit of a result on the host.
struct HostMaths {
  /// It fuses a multiply-add that it folds, also on a target without FMA.
  bool FusesConstants = false;
  /// It fuses some products as it vectorises, whatever its flags.
  bool VectoriserFuses = false;
  /// Where it fuses, it may still leave a running sum in a register unfused.
  bool UnfusesSums = false;
  bool HasExcessPrecision = false;
  bool HasVectorLibrary = false;

  bool operator==(const HostMaths &) const = default;
};

/// Among the arguments, says that hone must bring its own CUDA headers.
constexpr llvm::StringLiteral NoToolkit = "-nocudainc";

struct ClangCommand {
  std::string Directory;
  std::string File;
  Language Lang = Language::Other;
  /// For Clang's driver: only what shapes a parse. Has `-x`, but no program,
  /// input, output, action, optimisation level or choice of CUDA pass.
  std::vector<std::string> Arguments;
  FloatFreedom Host;
  FloatFreedom Device;
  HostMaths Maths;
  bool IsPedantic = false;
  bool RestrictsKernels = false; ///< As under `nvcc --restrict`.
  /// The compiler's own header folder, for the headers that Clang lacks.
  std::string CompilerHeaders;

  /// Set by hone: an error may cost only its function.
  bool MayOmitFunctions = false;
  /// Set by hone: the C++ modules that it needs, each after its own imports.
  std::vector<ClangCommand> Imports;
  std::string Module; ///< The name of one of those.

  bool operator==(const ClangCommand &) const = default;
};

/// The compiler that \p Command names, behind any launchers.
std::string compilerOf(const CompileCommand &Command);

/// The language in which \p File would be if hone could read it, like
/// "Fortran", or "".
llvm::StringRef foreignLanguageOf(llvm::StringRef File);

/// Runs nothing that \p Command names. A command for a language that hone does
/// not read (Fortran, assembly) gives Language::Other and no arguments; one for
/// a relative of C, such as HIP, gives an error.
llvm::Expected<ClangCommand> translate(const CompileCommand &Command);

} // namespace hone

#endif
