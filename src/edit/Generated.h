// The generated code in a set of files, grouped by the rewrite that made it.

#ifndef HONE_SRC_EDIT_GENERATED_H
#define HONE_SRC_EDIT_GENERATED_H

#include "edit/Revision.h"
#include "project/Project.h"

namespace hone {

/// The blocks of one plan, and the launches that lead to them.
struct Generated {
  BlockHeader Header;
  std::vector<MarkRef> Blocks; ///< None if someone deleted them.
  std::vector<MarkRef> Sites;
  std::vector<MarkRef> Pragmas;

  const MarkRef &first() const {
    return Blocks.empty() ? Sites.front() : Blocks.front();
  }
  /// Whether it has an earlier format.
  bool isOutdated() const { return first().Found->IsOutdated; }
  /// A mark that was edited by hand, if there is one.
  const MarkRef *edited() const;
  void dropFrom(Revision &Changes) const;
};

/// Groups the marks of \p Paths, apart from the helpers' blocks. Launches of a
/// block that other files may include are sought in all of \p Subject. A site
/// may be in several groups if their blocks share a name.
std::vector<Generated> generatedIn(const std::set<std::string> &Paths,
                                   const Project &Subject, Sources &Files);

} // namespace hone

#endif
