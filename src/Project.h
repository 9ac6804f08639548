// What a run is about: its root and its compile commands.

#ifndef HONE_SRC_PROJECT_H
#define HONE_SRC_PROJECT_H

#include "Options.h"
#include "hone/compile_commands/Database.h"

#include <set>

namespace hone {

/// Paths have their links resolved.
struct Project {
  std::string Root;
  std::vector<CompileCommand> Commands; ///< Those that the run covers.
  std::vector<CompileCommand> OtherCommands;
  std::set<std::string> Sources;     ///< All that the database lists.
  std::set<std::string> Named;       ///< The files on the command line.
  std::vector<std::string> Unlisted; ///< Named, but without a command.

  /// Whether hone would find its own text in \p Path again, without parsing.
  bool canHoldMarks(const std::string &Path) const;
  /// Every such file that has a marker. Hidden folders and projects nested in
  /// this one are left out.
  std::set<std::string> markedFiles() const;
};

llvm::Expected<Project> loadProject(const Options &Given);

} // namespace hone

#endif
