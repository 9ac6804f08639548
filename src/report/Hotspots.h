// Where a profile's time goes, and what hone does about each place.

#ifndef HONE_SRC_REPORT_HOTSPOTS_H
#define HONE_SRC_REPORT_HOTSPOTS_H

#include "project/Pipeline.h"
#include "report/Notices.h"

namespace hone {

struct Hotspot {
  double Part = 0;
  std::string Name;
  Position Where; ///< Has no file outside the project.
  bool IsLoop = false;

  struct Finding {
    std::string Text;
    llvm::StringRef Code; ///< A rewrite or a reason; may be empty.
    Position Where;
  };
  std::vector<Finding> Findings;
};

/// Those with at least the least share, the largest first.
std::vector<Hotspot> hotspotsOf(Pipeline &Run, llvm::ArrayRef<Outcome> Outcomes,
                                Mood Tone);
void printHotspots(llvm::raw_ostream &OS, llvm::ArrayRef<Hotspot> All,
                   Sources &Files);

/// Puts the largest shares first, and code on a device in front of them.
void orderByTime(std::vector<Outcome> &Outcomes);

} // namespace hone

#endif
