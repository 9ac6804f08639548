// Outcomes in words, the same for a terminal, CI and an editor.

#ifndef HONE_SRC_REPORT_NOTICES_H
#define HONE_SRC_REPORT_NOTICES_H

#include "cli/Options.h"
#include "report/Diagnostics.h"
#include "report/Outcome.h"

namespace hone {

/// Whether the run changes files, or only says what it would change.
enum class Mood { Done, Pending };

struct Notice {
  Severity Level;
  Position Where;
  std::string Text;
  llvm::StringRef Code; ///< A rewrite or a reason; none for an error.
  std::vector<std::string> Notes;
  const Outcome *About = nullptr; ///< Set if its changes would settle this.
};

/// What there is to say about \p Outcomes. A current one needs no word.
std::vector<Notice> noticesOf(llvm::ArrayRef<Outcome> Outcomes, Mood Tone,
                              const Options &Given);
std::vector<Notice> noticesOf(const Problems &Errors);

/// Why \p Result is declined or stale, and what to do.
std::string causeOf(const Outcome &Result, llvm::StringRef Verdict,
                    bool WithAdvice = true);
/// Like " (1 store out of loops)", or "".
std::string benefitOf(const Plan &Planned);

} // namespace hone

#endif
