// The one writer of guards, dispatches and fingerprints. A rewrite says what
// its fast version is and what that needs; all else is decided here.

#ifndef HONE_REWRITERS_VERSION_VERSION_H
#define HONE_REWRITERS_VERSION_VERSION_H

#include "hone/analyses/Launches.h"
#include "hone/analyses/Rounding.h"
#include "hone/analyses/Specialisation.h"
#include "hone/analyses/Work.h"
#include "hone/rewriters/Rewriters.h"
#include "version/Guard.h"
#include "version/RegionText.h"

namespace hone {

/// The type of `this`, as a member function's generated code names it.
constexpr llvm::StringLiteral ObjectType = "hone_object";

/// A recursive member function as a static one, which calls itself.
struct MemberCopy {
  std::string Specifiers;
  std::string Parameters, Arguments; ///< In parentheses, with any object.
  std::string Body;
};

/// Generated functions that stand in for a recursive one.
struct Replacement {
  std::vector<Piece> Definitions;
  /// Gives the function's result. With a Result, it sets that instead, and
  /// says whether it could.
  std::string Call;
  std::optional<PassedVariable> Result;
  /// Like Call with a Result, and tried first. It is the original, cut short.
  /// May be "".
  std::string Trial;
  /// With a Result: the part of the size test that is too long to be inlined.
  std::string Worth;

  /// The static variables that the calls name, and a place below them.
  std::vector<PassedVariable> Statics;
  std::optional<Gap> BelowStatics;
  /// The other functions whose text it was made from, and does not call.
  std::vector<const clang::FunctionDecl *> Absorbed;
  /// The function uses nothing but the values of its arguments.
  bool IsConstant = false;
  std::optional<MemberCopy> Member;
};

/// What decides whether a call is worth its guard.
struct Payoff {
  Work Effort;
  std::vector<KnownArgument> Arguments;
  /// For a nest, the sizes for which a call in sight passes a constant.
  std::vector<const clang::ParmVarDecl *> MayBeConstant;
  /// In place of a test on Effort. May be "1".
  std::string Test;
};

struct Version {
  std::variant<const FunctionText *, const reuse::RegionText *> Original;
  /// One case for each instantiation that was proved. Any will do.
  std::vector<Premises> Needs;
  Rounding Rounds;
  Payoff Pays;
  /// The writer's tests that this build has no other freedoms than hone's
  /// command. They precede the guard, so that where they fail the original is
  /// still compiled as part of its caller, and rounds as it did there. A
  /// rewrite may add others that are as cheap.
  std::vector<std::string> RoundsAlike;

  std::vector<unsigned> Restricted; ///< Parameters.
  /// Parameters of a host function for which a call may pass Output itself.
  std::vector<unsigned> InPlace;
  unsigned Output = 0;
  /// Pointers in a kernel's struct parameters that are restricted too.
  std::vector<const Buffer *> RestrictedMembers;
  /// To a copy of the file; none if the version is only restricted.
  std::vector<Edit> Changes;
  std::string Prologue; ///< Declarations in front of a region's copy.
  std::optional<Replacement> Instead;
  /// Copies of callees that a region's copy calls. Each follows its original.
  struct Helper {
    const clang::FunctionDecl *Original;
    Piece Copy;
    std::string Scope; ///< For a member, what the region puts before its name.
  };
  std::vector<Helper> Helpers;

  /// What the plan says besides its text: options, benefit, objections, notes.
  Plan Outline;
};

/// Writes the versions of one unit, whose names must not collide.
class VersionWriter {
public:
  VersionWriter(Unit &U, const Settings &Given) : U(U), Given(Given) {}

  /// May add warnings to \p About.
  OrDecline<Plan> planOf(Version Fast, Candidate &About);

  /// A new name for \p About, which is the same whenever it is asked for.
  std::string nameFor(const Candidate &About, const llvm::Twine &Stem);
  const KernelUses &kernelUses();

  /// For each kernel, the plan that also serves other units.
  std::vector<Candidate> Exports;

  Unit &U;
  const Settings &Given;

private:
  std::set<std::string> Chosen;
  std::map<std::pair<Place, std::string>, std::string> Names;
  std::optional<KernelUses> Uses;
};

} // namespace hone

#endif
