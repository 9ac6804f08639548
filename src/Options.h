// The command line.

#ifndef HONE_SRC_OPTIONS_H
#define HONE_SRC_OPTIONS_H

#include "Workers.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <vector>

namespace hone {

enum class Command { None, Rewrite, Check, Revert, Analyze, Flags, Explain };
enum class Format { Text, JSON, Dot, HTML };

struct Options {
  Command Action = Command::None;
  bool Help = false, Version = false;
  std::vector<std::string> Operands; ///< Files, or for `explain` codes.
  std::string Database;
  std::optional<std::vector<std::string>> Flags; ///< After `--`.
  std::vector<std::string> Only;
  bool All = false, Exact = false, Force = false, InlineHelpers = false;
  bool InPlace = false, WholeProgram = false;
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

  bool selects(llvm::StringRef Rewrite) const;
};

/// \p Arguments exclude the program's name.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<std::string> Arguments);

std::string helpFor(Command Action);

/// "; did you mean 'x'?" for the one of \p Known that resembles \p Given, or
/// "".
std::string suggestion(llvm::StringRef Given,
                       llvm::ArrayRef<llvm::StringRef> Known);

} // namespace hone

#endif
