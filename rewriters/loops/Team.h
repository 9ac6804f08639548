// The lines around a loop that threads share. runtime/threads.h has their
// helpers.

#ifndef HONE_REWRITERS_LOOPS_TEAM_H
#define HONE_REWRITERS_LOOPS_TEAM_H

#include "hone/analyses/PerThread.h"
#include "hone/analyses/reuse/Body.h"
#include "hone/rewriters/Plan.h"

#include <set>

namespace hone {

/// Indents all lines of \p Text but the first.
std::string indented(llvm::StringRef Text, llvm::StringRef By);

/// What the private variables of a thread may take of its stack.
constexpr int64_t MaxPrivateBytes = 256 << 10;

/// What keeps other threads from running \p Code, which may be the body of
/// \p Own. Its callees do not count.
bool mayHaveDirectives(Unit &U, const clang::Stmt &Code);
bool mayExhaustStack(Unit &U, const clang::Stmt &Code,
                     const clang::FunctionDecl *Own);

/// What another thread would do otherwise in \p Loop, whatever its order.
std::optional<Decline> findThreadHazard(const reuse::Body &Code,
                                        const reuse::Node &Loop,
                                        const llvm::StringSet<> &PerThread);

/// Lets the blocks of \p Into remember the option, and says what a build needs.
void noteThreads(Unit &U, Plan &Into);

class Team {
public:
  /// Adds its own names to \p InScope.
  Team(const reuse::Body &Code, const reuse::Node &Loop,
       std::set<std::string> &InScope);

  /// The first statement of a body that may set errno. \p Time grows from one
  /// iteration to the next.
  std::string turn(llvm::StringRef Time) const;
  /// Statements that run \p Loop, on one thread unless \p Test is "" or holds.
  /// \p Clauses are those of `omp for`.
  std::vector<std::string> around(llvm::StringRef Loop, llvm::StringRef Clauses,
                                  llvm::StringRef Test,
                                  llvm::StringRef Level) const;

private:
  std::string All, Member;
  std::string ByValue; ///< A clause, or "".
};

} // namespace hone

#endif
