// The way from a project to edits, which every command that rewrites takes.

#ifndef HONE_SRC_PROJECT_PIPELINE_H
#define HONE_SRC_PROJECT_PIPELINE_H

#include "edit/Delivery.h"
#include "edit/Generated.h"
#include "profile/Heat.h"
#include "project/Survey.h"

namespace hone {

struct Pipeline {
  Pipeline(Project Subject, Options Given)
      : Subject(std::move(Subject)), Given(std::move(Given)) {}
  Pipeline(const Pipeline &) = delete;
  Pipeline &operator=(const Pipeline &) = delete;

  void survey();
  /// Lets \p Measured choose among the candidates. Needs a survey.
  void weigh(const Profile &Measured);
  /// The outcomes that the user asks about. An aim that hits none is an error.
  std::vector<Outcome> decide();
  /// An outcome that removes each rewrite asked about. Needs no survey.
  std::vector<Outcome> reversals();
  /// The files with markers that reversals() looks at.
  std::set<std::string> revertedFiles();
  /// Whether single candidates are asked about, and not all in some files.
  bool isPointed() const;

  Project Subject;
  Options Given;
  Sources Files;
  Problems Errors;
  Survey Found;
  std::optional<Heat> Weights;

private:
  void select(std::vector<Outcome> &Outcomes);
};

/// What some outcomes make of the files, with the helpers that they need.
class Patch {
public:
  enum Scope {
    Alone,  ///< Only in the files that the outcomes change.
    Upkeep, ///< Also renews the helpers of other files that the run covers.
    Removal ///< Renews nothing.
  };

  Patch(Pipeline &Run, llvm::ArrayRef<Outcome> Chosen, Scope Reach);

  Revision Changes;
  HelperBlocks Helpers;
  /// The files that have generated code, shared headers included.
  std::set<std::string> Marked;
  Delivery Result;

private:
  std::set<std::string> prepare(Pipeline &Run, llvm::ArrayRef<Outcome> Chosen,
                                Scope Reach);
};

} // namespace hone

#endif
