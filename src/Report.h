// Tells people and programs the outcome of a run.

#ifndef HONE_SRC_REPORT_H
#define HONE_SRC_REPORT_H

#include "Outcome.h"

#include "llvm/Support/raw_ostream.h"

namespace hone {

/// Whether the run changes files, or only says what it would change.
enum class Mood { Done, Pending };

/// The report of docs/commands.md, with paths relative to \p Root.
std::string jsonReport(llvm::ArrayRef<Outcome> Outcomes, const Problems &Errors,
                       Mood Tone, llvm::StringRef Root, Sources &Files);

void printOutcomes(llvm::raw_ostream &OS, llvm::ArrayRef<Outcome> Outcomes,
                   Mood Tone, Sources &Files);
void printProblems(llvm::raw_ostream &OS, const Problems &Errors,
                   Sources &Files);
void printSummary(llvm::raw_ostream &OS, llvm::ArrayRef<Outcome> Outcomes,
                  size_t Errors, Mood Tone);

/// "1 file", "2 files".
std::string counted(size_t Count, llvm::StringRef Noun);

} // namespace hone

#endif
