#include "recursion/Trial.h"

#include "hone/rewriters/Helpers.h"

namespace hone::recursion {

/// \p Prelude follows the helpers.
static std::string textWith(Unit &U, clang::FileID File,
                            llvm::ArrayRef<Trial> Trials,
                            llvm::StringRef Prelude = "") {
  llvm::StringRef Original = U.sources().getBufferData(File);
  std::vector<Edit> Edits{
      {gapForHelpers(Original).Offset, 0,
       "\n" + helpersText({.Launches = false}) + Prelude.str()}};
  for (const Trial &Each : Trials) {
    const Plan &Planned = *Each.Planned->Planned;
    for (const Block &Part : Planned.Blocks)
      Edits.insert(Part.Role == Block::Tail ? Edits.begin() : Edits.end(),
                   {Part.At.Offset, 0, "\n" + Part.text()});
    llvm::append_range(Edits, Planned.Pragmas);
  }
  return applyEdits(Original, Edits);
}

/// One text serves all instantiations, so they must agree on its edits.
static void reorderIn(Unit &Edited, llvm::StringRef Text, const Trial &Own,
                      Optimiser Reorder) {
  std::optional<std::vector<Edit>> Edits;
  Plan &Planned = *Own.Planned->Planned, Gains;
  for (const clang::FunctionDecl *Each : Edited.functions())
    if (Each->getIdentifier() && Each->getName() == Own.Reorderable &&
        !Each->isTemplated()) {
      std::vector<Edit> Its = Reorder(Edited, *Each, *Own.Planned, Gains = {});
      if (Its.empty() || Its != Edits.value_or(Its))
        return;
      Edits = std::move(Its);
    }
  for (Block &Part : Planned.Blocks)
    for (Piece &Each : Part.Pieces)
      if (size_t Start = Text.find(Each.Generated);
          Edits && Start <= Edits->front().Offset &&
          Edits->front().Offset < Start + Each.Generated.size()) {
        for (Edit &Change : *Edits)
          Change.Offset -= Start;
        Each.Generated = applyEdits(Each.Generated, *Edits);
        for (const auto &[Name, Count] : Gains.Benefit)
          Planned.Benefit[Name] = Count;
        llvm::append_range(Planned.Options, Gains.Options);
        llvm::append_range(Planned.Notes, Gains.Notes);
        return;
      }
}

void reorder(Unit &U, clang::FileID File, std::vector<Trial> Trials,
             Optimiser Reorder) {
  llvm::erase_if(Trials,
                 [](const Trial &Each) { return Each.Reorderable.empty(); });
  if (Trials.empty())
    return;
  std::string Text = textWith(U, File, Trials,
                              "#undef HONE_NO_POLLY\n#define HONE_NO_POLLY\n");
  parseEdited(U, File, Text, [&](Unit &Edited) {
    if (Edited.generateIR(/*Symbolic=*/true))
      for (const Trial &Each : Trials)
        reorderIn(Edited, Text, Each, Reorder);
  });
  for (const Trial &Each : Trials)
    if (Plan &Planned = *Each.Planned->Planned;
        Each.WantsTiles && !Planned.Benefit["nests_tiled"] &&
        !Planned.NoBenefit)
      Planned.NoBenefit = {Reason::NoBenefit, Each.Planned->Where,
                           "its loops would need tiles for the cache, and "
                           "hone finds none"};
}

void tryOut(Unit &U, clang::FileID File, std::vector<Trial> Trials) {
  std::vector<Message> Errors =
      parseEdited(U, File, textWith(U, File, Trials), [&](Unit &Edited) {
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
