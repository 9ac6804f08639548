// What the server finds out about one file, as plain values. All of this runs
// in jobs, where the editor's texts stand in for their files.

#ifndef HONE_SRC_LSP_REVIEW_H
#define HONE_SRC_LSP_REVIEW_H

#include "edit/FileWriter.h"
#include "project/Sources.h"
#include "report/Diagnostics.h"

namespace hone::lsp {

struct Finding {
  unsigned Offset = 0;
  Severity Level = Severity::Note;
  std::string Text, Code;
};

/// Hover text for the line that holds Offset.
struct Tip {
  unsigned Offset = 0;
  std::string Text;
};

struct Action {
  enum ActionKind { Apply, ApplyAll, Revert, Share } Kind = Apply;
  std::string Title;
  /// These two find the outcome again.
  std::string Rewrite;
  Position Where;
  std::vector<Span> Spans; ///< Where it is offered.
};

struct Review {
  std::vector<Finding> Findings;
  std::vector<Tip> Tips;
  std::vector<Action> Actions;
  std::set<std::string> Inputs;
  /// Whether a review of the whole project could say something else.
  bool IsPartial = false;
  std::string Failure; ///< Why the file could not be looked at.
};

struct Edits {
  std::vector<FileChange> Changes;
  std::string Failure;
};

/// \p Arguments are the server's command line.
struct Reviewer {
  llvm::ArrayRef<std::string> Arguments;
  std::string File;

  /// Parses only the file's own units, unless \p IsWide.
  Review review(bool IsWide) const;
  std::vector<Tip> loops() const;
  /// Unless it \p MayCreateFiles, the helpers go into the source.
  Edits perform(const Action &Chosen, bool MayCreateFiles) const;
};

} // namespace hone::lsp

#endif
