#include "Survey.h"

#include "hone/rewriters/Rewriters.h"

using namespace llvm;

namespace hone {

bool Survey::covers(const Place &Where) const {
  auto Known = Seen.find(Where.File);
  return Known != Seen.end() &&
         any_of(Known->second, [&](const SeenFile &File) {
           return none_of(File.Skipped,
                          [&](std::pair<unsigned, unsigned> Range) {
                            return Range.first < Where.Offset &&
                                   Where.Offset < Range.second;
                          });
         });
}

Survey surveyProject(const Project &Subject, const Options &Given,
                     Sources &Files, Problems &Errors) {
  auto Propose = [&](Unit &U, Findings &Found) {
    bool NeedsHost = false;
    for (const Rewriter &Each : allRewriters())
      if (Given.selects(Each.Name)) {
        NeedsHost = NeedsHost || Each.NeedsHost(U);
        Each.Propose(U, Found.Proposed);
      }
    return NeedsHost;
  };
  std::vector<Findings> Results =
      examineUnits(commandsFor(Subject, Files, Errors), Given.Limits, Propose,
                   Files, Errors);

  Survey Result{.IsComplete = Errors.empty() && Subject.Named.empty()};
  for (Findings &Found : Results) {
    Result.Units.push_back(std::move(Found.Proposed));
    for (SeenFile &Each : Found.Files)
      Result.Seen[Each.Path].push_back(std::move(Each));
  }
  return Result;
}

} // namespace hone
