// The output of `hone analyze`.

#ifndef HONE_SRC_ANALYZE_FORMATS_H
#define HONE_SRC_ANALYZE_FORMATS_H

#include "hone/analyses/Traits.h"
#include "profile/Heat.h"

#include "llvm/Support/raw_ostream.h"

namespace hone {

struct AnalysisReport {
  const Analysis &Found;
  const Problems &Errors;
  llvm::StringRef Root;
  Sources &Files;
  const Heat *Weights = nullptr;
  /// For the page, what `hone check` would report.
  std::string Rewrites = R"({"candidates": []})";

  std::optional<Share> timeOf(const LoopTraits &Loop) const {
    return Weights ? Weights->shareAt(Loop.Where, Heat::Own) : std::nullopt;
  }
};

void printText(llvm::raw_ostream &OS, const AnalysisReport &Report);
/// What the text says of one loop, as a list without places.
std::string describeLoop(const LoopTraits &Loop, Sources &Files,
                         llvm::StringRef Root);
void printJSON(llvm::raw_ostream &OS, const AnalysisReport &Report);
void printDot(llvm::raw_ostream &OS, const AnalysisReport &Report);
void printHTML(llvm::raw_ostream &OS, const AnalysisReport &Report);

} // namespace hone

#endif
