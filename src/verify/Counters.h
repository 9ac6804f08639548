// Counts what each guard chooses, in a file that the program maps. That holds
// for threads, several processes, a crash and any redirection of the streams.

#ifndef HONE_SRC_VERIFY_COUNTERS_H
#define HONE_SRC_VERIFY_COUNTERS_H

#include "verify/Verdict.h"

namespace hone::verify {

class Counters {
public:
  Counters(std::string File, llvm::MutableArrayRef<Verdict> All)
      : File(std::move(File)), All(All) {}

  /// \p Text, the rewritten \p Path, with its guards numbered and counted.
  std::string instrument(llvm::StringRef Path, llvm::StringRef Text);
  /// Makes the file, with zeros.
  llvm::Error reset() const;
  /// Adds the counts to the verdicts.
  llvm::Error collect() const;

private:
  std::string File;
  llvm::MutableArrayRef<Verdict> All;
  /// By guard, with its entry.
  std::vector<std::pair<Verdict *, std::string>> Owners;
};

} // namespace hone::verify

#endif
