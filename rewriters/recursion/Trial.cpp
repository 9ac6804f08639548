#include "recursion/Trial.h"

#include "hone/rewriters/Helpers.h"

namespace hone::recursion {

void tryOut(Unit &U, clang::FileID File, std::vector<Trial> Trials) {
  llvm::StringRef Original = U.sources().getBufferData(File);
  std::vector<Edit> Edits{{gapForHelpers(Original).Offset, 0,
                           "\n" + helpersText({.Launches = false})}};
  for (const Trial &Each : Trials) {
    const Plan &Planned = *Each.Planned->Planned;
    for (const Block &Part : Planned.Blocks)
      Edits.insert(Part.Role == Block::Tail ? Edits.begin() : Edits.end(),
                   {Part.At.Offset, 0, "\n" + Part.text()});
    llvm::append_range(Edits, Planned.Pragmas);
  }
  std::vector<Message> Errors =
      parseEdited(U, File, applyEdits(Original, Edits), [&](Unit &Edited) {
        llvm::StringMap<PollyVerdict> Verdicts;
        for (const Trial &Each : Trials)
          if (!Each.Loops.empty())
            Verdicts[Each.Loops];
        askPolly(Edited, Verdicts);
        for (const Trial &Each : Trials)
          if (!Each.Loops.empty())
            Each.Planned->Planned->Polly = Verdicts[Each.Loops];
      });
  if (Errors.empty())
    return;
  // One parse serves them all, unless it fails.
  if (auto Middle = Trials.begin() + Trials.size() / 2; Trials.size() > 1) {
    tryOut(U, File, {Trials.begin(), Middle});
    return tryOut(U, File, {Middle, Trials.end()});
  }
  Candidate &Culprit = *Trials.front().Planned;
  Culprit.Planned.reset();
  Culprit.Declined = {Reason::UnsupportedRecursion, Culprit.Where,
                      "its loops would not compile in front of it: " +
                          Errors.front().Text};
}

} // namespace hone::recursion
