// The preprocessor directives of a unit's own files, active or not. They say
// what another set of -D values could change.

#ifndef HONE_ANALYSES_DIRECTIVES_H
#define HONE_ANALYSES_DIRECTIVES_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

#include <deque>
#include <optional>

namespace hone {

class Unit;

/// A `#if` with its `#elif`s and `#else`. Include guards do not count.
struct Conditional {
  struct Branch {
    clang::SourceLocation Start;
    std::string Test; ///< As for `#if`; empty for `#else`.
  };
  std::vector<Branch> Branches;
  clang::SourceLocation End;
  std::vector<std::string> Names; ///< The identifiers that its tests use.

  clang::SourceLocation begin() const { return Branches.front().Start; }
  /// A test that holds when \p Taken is chosen, or with nullopt no branch.
  std::string testFor(std::optional<unsigned> Taken) const;
};

struct BranchRef {
  const Conditional *Group;
  unsigned Number;

  bool operator==(const BranchRef &) const = default;
};

class Directives {
public:
  /// A `#define` or `#undef`.
  struct Change {
    clang::SourceLocation Loc;
    std::vector<std::string> Body; ///< Tokens after the name.
    bool IsFunctionLike = false;

    bool hasParameter(llvm::StringRef Word) const {
      return IsFunctionLike && llvm::find(Body, Word) < llvm::find(Body, ")");
    }
  };

  explicit Directives(const Unit &U);

  /// The branches that hold \p Loc or a `#include` that leads to it.
  std::vector<BranchRef> around(clang::SourceLocation Loc) const;
  /// The conditionals with a directive inside \p Span, a range of one file.
  std::vector<const Conditional *> touching(clang::SourceRange Span) const;
  /// The branch of \p Group that this parse took.
  std::optional<unsigned> takenIn(const Conditional &Group) const;
  /// A `#define`, `#undef` or `#include` inside \p Span, if there is one.
  clang::SourceLocation stateChangeIn(clang::SourceRange Span) const;

  llvm::ArrayRef<Change> changesOf(llvm::StringRef Macro) const;
  /// \p Names and all that their definitions use or are chosen by.
  std::vector<std::string>
  influencesOn(llvm::ArrayRef<std::string> Names) const;

  /// Whether the unit uses \p Name anywhere, also in inactive code.
  bool isTaken(llvm::StringRef Name) const;

private:
  class Scanner;

  const Unit &U;
  std::deque<Conditional> Groups;
  llvm::StringMap<std::vector<Change>> Changes;
  std::vector<clang::SourceLocation> StateChanges;
  llvm::StringSet<> Identifiers;
};

/// \p Word and every word that it may expand to, in any configuration.
std::vector<std::string> wordsBehind(Unit &U, llvm::StringRef Word);

} // namespace hone

#endif
