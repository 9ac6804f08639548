// What a run is about: its root and its compile commands.

#ifndef HONE_SRC_PROJECT_PROJECT_H
#define HONE_SRC_PROJECT_PROJECT_H

#include "hone/compile_commands/Database.h"
#include "profile/Profile.h"
#include "project/Selection.h"

#include <set>

namespace hone {

/// Paths have their links resolved.
struct Project {
  std::string Root;
  std::vector<CompileCommand> Commands; ///< Those that the run covers.
  std::vector<CompileCommand> OtherCommands;
  std::set<std::string> Sources; ///< All that the database lists.
  std::vector<Aim> Aims;
  std::vector<std::string> Unlisted; ///< Named, but without a command.
  PathFilter Filter;
  std::optional<Profile> Samples;
  bool KeepsToAims = false; ///< Even if they are plain sources.

  /// Whether the aims choose among candidates. Plain sources only choose units,
  /// with all that those include.
  bool isAimed() const;
  bool asksAbout(llvm::ArrayRef<Span> Spans, hone::Sources &Files) const;
  /// Covers the other commands too, unless they are excluded.
  void widen();
  bool mayEdit(const std::string &Path) const {
    return canHoldMarks(Path) && Filter.admits(Path) &&
           Filter.vendorOf(Path).empty();
  }

  /// Whether hone would find its own text in \p Path again, without parsing.
  bool canHoldMarks(const std::string &Path) const;
  /// Every such file that has a marker. Hidden folders and projects nested in
  /// this one are left out.
  std::set<std::string> markedFiles() const;
};

llvm::Expected<Project> loadProject(const Options &Given);
/// \p Home is the folder of the database, or else the current one.
llvm::Expected<Project> projectOf(std::vector<CompileCommand> Commands,
                                  std::vector<Aim> Aims, llvm::StringRef Home,
                                  const Options &Given);

} // namespace hone

#endif
