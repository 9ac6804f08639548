// Gives each file with generated code the guards' helpers, and no other file.

#ifndef HONE_SRC_EDIT_HELPERBLOCKS_H
#define HONE_SRC_EDIT_HELPERBLOCKS_H

#include "edit/Revision.h"
#include "project/Survey.h"
#include "report/Outcome.h"

namespace hone {

class HelperBlocks {
public:
  HelperBlocks(const Project &Subject, const Options &Given, Sources &Files,
               Revision &Changes)
      : Subject(Subject), Given(Given), Files(Files), Changes(Changes) {}

  /// Adds, renews or removes the helpers' block of \p Path. A file that is
  /// reached \p ThroughLink cannot include by a relative path.
  void update(const std::string &Path, bool ThroughLink);
  /// Only removes it, if nothing needs it any more.
  void removeIfUnused(const std::string &Path);

  /// What the shared headers must become before, and after, the other changes.
  std::vector<FileChange> headersToWrite();
  std::vector<FileChange> headersToRemove();
  /// The shared headers that the updated files include.
  const std::set<std::string> &headersInUse() const { return Needed; }

  /// Helpers that are out of date or edited, whatever the state of the rest.
  std::vector<Outcome> Stale;
  Problems Errors;

private:
  bool mayDrop(const MarkRef &Old);
  void reportStale(const Position &Where, Reason Why, llvm::StringRef Text);

  const Project &Subject;
  const Options &Given;
  Sources &Files;
  Revision &Changes;
  std::set<std::string> Needed, Released;
};

} // namespace hone

#endif
