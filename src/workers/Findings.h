// Parses units in workers, and collects what each learns.

#ifndef HONE_SRC_WORKERS_FINDINGS_H
#define HONE_SRC_WORKERS_FINDINGS_H

#include "hone/analyses/Model.h"
#include "hone/analyses/Skeleton.h"
#include "hone/analyses/Unit.h"
#include "hone/rewriters/Plan.h"
#include "project/Project.h"
#include "project/Sources.h"

#include <set>

namespace hone {

/// One inclusion of a file of the program, in one pass.
struct SeenFile {
  std::string Path;
  uint64_t Hash = 0; ///< Of the text that was parsed.
  std::vector<std::pair<unsigned, unsigned>> Skipped; ///< By `#if`.
  /// Whether a link gave it another folder, where relative includes start.
  bool ThroughLink = false;
};

struct Findings {
  std::string Main;
  Proposals Proposed;
  std::vector<Skeleton> Skeletons;
  std::vector<UnitModel> Models; ///< For each side.
  std::vector<FunctionTraits> Functions;
  std::vector<RecursionTraits> Recursions;

  std::vector<SeenFile> Files;
  std::vector<Message> Errors;
  std::set<std::string> Damaged; ///< Files with broken markers.
  uint64_t Stamp = 0; ///< A hash of the command and of all that it read.
};

/// The distinct commands whose files can be read, in a fixed order.
std::vector<ClangCommand> commandsFor(llvm::ArrayRef<CompileCommand> Listed,
                                      const Project &Subject, Sources &Files,
                                      Problems &Errors);
std::vector<ClangCommand> commandsFor(const Project &Subject, Sources &Files,
                                      Problems &Errors);

/// With `--shard`, those that fall to it.
std::vector<ClangCommand> shareOf(std::vector<ClangCommand> Commands,
                                  const Options &Given);

struct Examiner {
  /// All that Examine depends on besides the unit, for the cache.
  std::string Purpose;
  /// Runs in a worker. After a device pass it says whether to parse for the
  /// host.
  llvm::function_ref<bool(Unit &, Findings &)> Examine;
  bool MayOmitFunctions = false;
};

/// The findings of the units without errors, in their order.
std::vector<Findings> examineUnits(llvm::ArrayRef<ClangCommand> Commands,
                                   const Options &Given, const Examiner &Task,
                                   Sources &Files, Problems &Errors);

/// Whether `--whole-program` can be believed. Warns if not.
bool isWholeProgram(const Problems &Errors);

} // namespace hone

#endif
