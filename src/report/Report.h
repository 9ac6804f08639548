// Tells people and programs the outcome of a run.

#ifndef HONE_SRC_REPORT_REPORT_H
#define HONE_SRC_REPORT_REPORT_H

#include "report/Notices.h"

#include "llvm/Support/raw_ostream.h"

namespace hone {

struct Hotspot;
struct Project;

/// The report of docs/commands.md, with paths relative to \p Root.
std::string jsonReport(llvm::ArrayRef<Outcome> Outcomes,
                       llvm::ArrayRef<Hotspot> Hotspots, const Problems &Errors,
                       Mood Tone, llvm::StringRef Root, Sources &Files);

void printNotices(llvm::raw_ostream &OS, llvm::ArrayRef<Notice> Notices,
                  Sources &Files);
/// As GitHub's workflow commands.
void printAnnotations(llvm::raw_ostream &OS, llvm::ArrayRef<Notice> Notices,
                      llvm::StringRef Root, Sources &Files);
void printProblems(llvm::raw_ostream &OS, const Problems &Errors,
                   Sources &Files);
void printSummary(llvm::raw_ostream &OS, llvm::ArrayRef<Outcome> Outcomes,
                  size_t Errors, Mood Tone, bool HintAtDeclines);

/// Says which vendored folders and which languages the run passed over.
void printOmissions(llvm::raw_ostream &OS, const Project &Subject,
                    llvm::ArrayRef<std::string> Headers = {});

/// Like "src/a.c:12", or "" without a file.
std::string shownLineOf(const Position &Where, Sources &Files);

/// \p Word as one word for a shell.
std::string shellQuoted(llvm::StringRef Word);

/// "1 file", "2 files".
std::string counted(size_t Count, llvm::StringRef Noun);

} // namespace hone

#endif
