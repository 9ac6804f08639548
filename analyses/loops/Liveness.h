// Whether anything may read what a loop leaves in a variable.

#ifndef HONE_ANALYSES_LOOPS_LIVENESS_H
#define HONE_ANALYSES_LOOPS_LIVENESS_H

#include "loops/Shape.h"

namespace hone {

/// The three views of one function.
struct Studied {
  explicit Studied(Nest &Tree, const Scope *Hopeful = nullptr)
      : Tree(Tree), Known(Tree, Hopeful), Isl(Known) {}

  Nest &Tree;
  Symbols Known;
  Sets Isl;
};

class Liveness {
public:
  explicit Liveness(ProgramFacts &Facts) : Facts(Facts) {}

  Studied &study(int Function);
  /// \p Variable is a global, or a local of \p Loop's function. With
  /// \p IsSelfContained, the loop reads only what it has written.
  bool isLiveAfter(const Scope &Loop, const NestOrigin &Variable,
                   bool IsSelfContained);

private:
  enum class Fate { Read, Overwritten, Kept };

  Fate fateAfter(const Scope &Position, const NestOrigin &Variable,
                 bool IsSelfContained);
  std::vector<Placed> accessesTo(Studied &In, const NestOrigin &Variable);
  bool isLiveAfterReturn(int Function, const NestOrigin &Global,
                         std::set<int> &Seen);
  bool mayRead(int Function, const NestOrigin &Global) const;
  bool readsOnEntry(int Function, const NestOrigin &Global);

  ProgramFacts &Facts;
  std::map<int, Nest> Trees;
  std::map<int, Studied> Functions;
  std::map<std::pair<int, Pointer>, bool> ReadOnEntry;
};

} // namespace hone

#endif
