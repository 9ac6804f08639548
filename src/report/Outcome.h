// What became of a candidate.

#ifndef HONE_SRC_REPORT_OUTCOME_H
#define HONE_SRC_REPORT_OUTCOME_H

#include "edit/Revision.h"
#include "profile/Share.h"

namespace hone {

enum class Status { Rewritten, Current, Stale, Declined };

struct Remark {
  Reason Why;
  Position Where;
  std::string Text;
};

struct Outcome {
  std::string Rewrite, Name;
  Position Where;
  Status State = Status::Declined;
  std::optional<Remark> Cause;  ///< Why it is stale or declined.
  std::vector<Remark> Warnings; ///< About the program itself.
  /// Set if it has generated code after a `rewrite`.
  std::optional<Plan> Planned;
  Revision Changes; ///< What it takes to make it current.
  /// The candidate's own text, then its generated code and its launches.
  std::vector<Span> Spans;
  /// Its generated code has format 1, which goes on running after an edit.
  bool IsMigration = false;
  Place Origin;              ///< Where, in the text without hone's own.
  std::optional<Share> Time; ///< In the profile.

  bool mayBeStale() const { return State == Status::Stale || IsMigration; }
  bool isPending() const {
    return State == Status::Rewritten || State == Status::Stale;
  }
};

} // namespace hone

#endif
