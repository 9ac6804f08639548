// The changes that a run intends, until they become new text.

#ifndef HONE_SRC_EDIT_REVISION_H
#define HONE_SRC_EDIT_REVISION_H

#include "edit/FileWriter.h"
#include "project/Sources.h"

namespace hone {

/// A mark and the file that has it.
struct MarkRef {
  std::string File;
  const Mark *Found;

  Position position() const { return {File, Found->FileOffset}; }
};

class Revision {
public:
  void drop(const MarkRef &Old);
  /// Edits are to the original. Those \p InFront precede others at their
  /// offset.
  void add(const std::string &File, Edit New, bool InFront = false);
  /// Says that one file must not be changed without the other.
  void tie(const std::string &A, const std::string &B);

  void merge(const Revision &Other);

  bool keeps(const Mark &Old) const { return !Dropped.contains(&Old); }
  /// The text that \p File will have.
  std::string textOf(const std::string &File, Sources &Files) const;
  std::set<std::string> changedFiles(Sources &Files) const;
  /// The changes, in groups that are each applied whole or not at all.
  std::vector<std::vector<FileChange>> groups(Sources &Files) const;

private:
  struct Additions {
    std::vector<Edit> Front, Back;
  };

  std::string leaderOf(std::string File) const;

  std::set<const Mark *> Dropped;
  std::map<std::string, Additions> Touched;
  std::map<std::string, std::string> Leaders; ///< A union-find forest of files.
};

} // namespace hone

#endif
