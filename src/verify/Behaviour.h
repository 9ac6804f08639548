// What a run of a program shows, and how two runs differ.

#ifndef HONE_SRC_VERIFY_BEHAVIOUR_H
#define HONE_SRC_VERIFY_BEHAVIOUR_H

#include "cli/Options.h"
#include "verify/Scratch.h"

namespace hone::verify {

struct Behaviour {
  std::string Status;
  /// The streams, then the result files, each with its name. None is a file
  /// that was not written.
  std::vector<std::pair<std::string, std::optional<std::string>>> Texts;
  double Seconds = 0;
  bool IsCrash = false;
};

/// Runs the program of the copy that is entered.
llvm::Expected<Behaviour> observe(Scratch &Place, const Options &Given,
                                  double Limit);

bool showsNothing(const Behaviour &Seen, llvm::ArrayRef<std::string> Masks);

/// The first difference outside the lines that \p Masks match, or "".
std::string differenceOf(const Behaviour &Before, const Behaviour &After,
                         llvm::ArrayRef<std::string> Masks);

} // namespace hone::verify

#endif
