// The command line.

#ifndef HONE_SRC_CLI_OPTIONS_H
#define HONE_SRC_CLI_OPTIONS_H

#include "workers/Workers.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <vector>

namespace hone {

enum class Command {
  None,
  Rewrite,
  Check,
  Revert,
  Analyze,
  Verify,
  Launch,
  Lsp,
  Flags,
  Explain
};
enum class Format { Text, JSON, Dot, HTML, SARIF, GitHub };

/// The candidates of one name in one file, or in all if that is empty.
struct FunctionName {
  std::string File, Name;

  bool matches(llvm::StringRef InFile, llvm::StringRef Function) const {
    return Name == Function && (File.empty() || File == InFile);
  }
  auto operator<=>(const FunctionName &) const = default;
};

struct Options {
  Command Action = Command::None;
  bool Help = false, Version = false;
  std::vector<std::string> Operands; ///< Files, or for `explain` codes.
  std::string Database;
  /// After `--`, or the command that `launch` runs.
  std::optional<std::vector<std::string>> Flags;
  std::vector<std::string> Only;
  bool All = false, Exact = false, Force = false, InlineHelpers = false;
  bool InPlace = false, WholeProgram = false;
  bool Parallel = false, Reassociate = false;
  /// Where an editor asks for threads, in the first operand as it is.
  std::optional<unsigned> SharedLoop;
  std::optional<unsigned> Registers;
  std::string OutDir, Report;
  Format Output = Format::Text;
  WorkerLimits Limits;
  std::vector<std::string> ExtraArguments, RemovedArguments, Drivers;
  std::string CacheDir;
  bool NoCache = false;
  /// The units whose number is Index modulo Count.
  struct Share {
    unsigned Index = 0, Count = 1;
  };
  std::optional<Share> Shard;
  std::vector<std::string> Merged;

  std::string Config; ///< The configuration file.
  bool NoConfig = false;
  /// Where the relative paths of options start, if not in the current folder.
  std::string Base;
  /// Globs. Each is absolute, or else a name without a slash.
  std::vector<std::string> Included, Excluded;
  std::vector<std::string> Functions;
  std::vector<FunctionName> Skipped;
  std::string Fixes;
  std::string Profile;
  double MinShare = 0.01;
  bool ShowDeclined = false, StaleOnly = false, Verbose = false;
  /// Set for outputs that can only edit the files that exist.
  bool CreatesNoFiles = false;

  std::string Build, Run;
  std::vector<std::string> Results, Masks;
  std::optional<unsigned> Runs;
  unsigned Threads = 0;
  std::string Profiler; ///< With which `verify` takes a profile.
  bool KeepFaster = false;

  bool selects(llvm::StringRef Rewrite) const;
};

/// \p Arguments exclude the program's name. They add to \p Defaults.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<std::string> Arguments,
                                     Options Defaults = {});

/// "; did you mean 'x'?" for the one of \p Known that resembles \p Given, or
/// "".
std::string suggestion(llvm::StringRef Given,
                       llvm::ArrayRef<llvm::StringRef> Known);

} // namespace hone

#endif
