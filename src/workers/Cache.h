// Keeps what workers return, for as long as all that they read stays the same.
//
// An entry is one file, which is replaced atomically and has a checksum. So
// runs may share a folder, and any failure is only a miss.

#ifndef HONE_SRC_WORKERS_CACHE_H
#define HONE_SRC_WORKERS_CACHE_H

#include "cli/Options.h"
#include "workers/Observations.h"

namespace hone {

class Cache {
public:
  explicit Cache(const Options &Given);

  /// \p Key is all that the result depends on besides files.
  std::optional<std::string> load(llvm::StringRef Key);
  /// Fails only if the results are for a later merge.
  llvm::Error store(llvm::StringRef Key, const Observations &Seen,
                    llvm::StringRef Result);
  /// Now and then, drops entries that are old or too many.
  void prune() const;

private:
  bool stillHolds(const Observations &Seen);

  std::string Own; ///< Empty if there is none.
  std::vector<std::string> Readable;
  bool IsRequired;
  uint64_t Program = 0;
  Observations Now;
};

} // namespace hone

#endif
