// Finds the source lines of an address in a profiled program.

#ifndef HONE_SRC_PROFILE_PROGRAMS_H
#define HONE_SRC_PROFILE_PROGRAMS_H

#include "profile/Profile.h"

#include "llvm/DebugInfo/Symbolize/Symbolize.h"

namespace hone {

class Programs {
public:
  /// A program that has changed since \p Profiled gets a warning, and no lines.
  Programs(llvm::sys::TimePoint<> Profiled, std::vector<std::string> &Warnings)
      : Profiled(Profiled), Warnings(Warnings) {}

  struct Address {
    llvm::StringRef Program;
    std::string Function;
    uint64_t Offset = 0; ///< From the start of the function.
    uint64_t Mapped = 0; ///< In the process, or in the file.
  };
  /// Innermost first, or none. \p IsReturn says that the instruction in front
  /// is meant.
  std::vector<Profile::Frame> framesAt(const Address &At, bool IsReturn);

private:
  /// The start and size of each function, by its plain name.
  using Symbols = std::multimap<std::string, std::pair<uint64_t, uint64_t>>;
  const Symbols &symbolsOf(llvm::StringRef Program);

  llvm::sys::TimePoint<> Profiled;
  std::vector<std::string> &Warnings;
  llvm::StringMap<Symbols> Known;
  llvm::symbolize::LLVMSymbolizer Symbolizer;
};

} // namespace hone

#endif
