// Finds the loop nests of host functions, and plans each where it stands.

#ifndef HONE_REWRITERS_REGION_NESTPLANNER_H
#define HONE_REWRITERS_REGION_NESTPLANNER_H

#include "region/Planner.h"

namespace hone {

bool hasNests(Unit &U);

namespace reuse {

/// One loop's text, in each instantiation.
struct Nest {
  Place Where;
  std::vector<Instance> Instances;
  const clang::Stmt *Parent = nullptr;
  std::vector<Place> Inner;

  const clang::Stmt &loop() const {
    return *Instances.front().Region.Directive;
  }
};

/// Whether \p Loop may access memory that no variable of its own names.
bool followsPointers(const clang::Stmt &Loop);

/// By the place of their text, with each instantiation.
using FunctionTexts =
    llvm::MapVector<Place, std::vector<const clang::FunctionDecl *>,
                    std::map<Place, unsigned>>;
/// With \p CountsCalls, also loops that leave memory to their callees.
FunctionTexts functionsWithNests(Unit &U, bool CountsCalls = false);

/// The nests of one function's text, but for those that \p Earlier has taken.
/// That also gets the refusals.
class NestPlanner {
public:
  NestPlanner(VersionWriter &Writer, Callers &Known, Proposals &Earlier,
              llvm::ArrayRef<const clang::FunctionDecl *> Functions,
              bool CountsCalls = false);

  struct Method {
    llvm::StringRef Rewrite;
    Drafter Draft;
    /// Says, from the text alone, that a nest is not worth a model.
    llvm::function_ref<std::optional<Decline>(const Nest &)> FindIdleness;
    /// Under OpenMP directives that the command ignores, make a version for
    /// such builds.
    bool TakesIgnoredThreads = false;
    bool LooksIntoIdle = false; ///< FindIdleness speaks of one loop alone.
  };
  void run(const Method &How);

  /// Whether one of the loops holds \p Where.
  bool covers(const Place &Where) const;

  std::vector<Candidate> Planned;
  bool Pays = false;
  std::optional<Decline> Obstacle; ///< The one that says most.

private:
  void collect(const clang::Stmt &S, const clang::Stmt *Parent,
               const Usage &Uses, std::vector<Place> &Siblings);
  std::optional<Decline> findIgnoredDirective(bool TakesThreads);
  std::optional<Decline> findPrefix(const Nest &Own) const;
  void note(const Nest &Own, const Method &How, const Decline &Found);
  void plan(const Nest &Own, const Method &How);

  VersionWriter &Writer;
  Unit &U;
  Callers &Known;
  Proposals &Earlier;
  const clang::FunctionDecl &First;
  bool CountsCalls;
  std::deque<Usage> Usages;
  std::map<Place, Nest> Nests;
  std::vector<Place> Outermost;
  bool IsSerialBuild = false;
};

} // namespace reuse
} // namespace hone

#endif
