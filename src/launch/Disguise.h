// Makes a rewritten copy of a source pass for that source.

#ifndef HONE_SRC_LAUNCH_DISGUISE_H
#define HONE_SRC_LAUNCH_DISGUISE_H

#include "report/Outcome.h"

namespace hone::launch {

struct Disguise {
  std::string Name; ///< As the command spells the source.
  /// In place of a quoted include's folder, if the header is beside the source.
  std::string Folder;
  std::string CopyFolder;
};

/// \p After with `#line` directives that lead back to \p Before, from a clone
/// to its original too, and with includes that find what they found before.
llvm::Expected<std::string> disguise(const SourceFile &Before,
                                     llvm::StringRef After,
                                     llvm::ArrayRef<Outcome> Outcomes,
                                     const Disguise &As);

} // namespace hone::launch

#endif
