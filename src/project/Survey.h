// Parses a project's units in workers and collects what the rewriters propose.

#ifndef HONE_SRC_PROJECT_SURVEY_H
#define HONE_SRC_PROJECT_SURVEY_H

#include "project/Project.h"
#include "project/Sources.h"
#include "workers/Findings.h"

namespace hone {

struct Survey {
  std::vector<Proposals> Units; ///< Those without errors, in a fixed order.
  std::map<std::string, std::vector<SeenFile>> Seen;
  std::vector<Skeleton> Skeletons; ///< By place, and each once.
  /// Whether every unit of the project was parsed.
  bool IsComplete = false;

  /// Whether some unit compiles the text at \p Where.
  bool covers(const Place &Where) const;
  /// Whether other units could have a say in what these propose.
  bool reachesOtherUnits() const;
};

Survey surveyProject(const Project &Subject, const Options &Given,
                     Sources &Files, Problems &Errors);

} // namespace hone

#endif
