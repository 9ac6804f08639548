// What a proof about a function takes for granted about the build.
//
// Users rebuild with other -D values and add template instantiations. Named
// constants and element sizes stay symbolic in the proof. All else that could
// differ is listed here, so that the guard can test it.

#ifndef HONE_ANALYSES_CONFIGURATION_H
#define HONE_ANALYSES_CONFIGURATION_H

#include "hone/analyses/Constructs.h"
#include "hone/analyses/Flattened.h"
#include "hone/analyses/Footprint.h"

namespace hone {

struct Assumption {
  enum AssumptionKind {
    Directive,    ///< Subject is a true `#if` test.
    Holds,        ///< Subject is a true expression.
    ExpandsTo,    ///< Subject and Other expand to the same tokens.
    IsConstant,   ///< Subject is a constant.
    IsArithmetic, ///< The type Subject is no class.
    IsType,       ///< Subject and Other are one type.
  } Kind;
  std::string Subject, Other;

  bool operator==(const Assumption &) const = default;
};

struct Configuration {
  std::vector<Assumption> Assumptions;
  /// The constants that the guard can name. For the rest, today's value is
  /// among what is assumed.
  llvm::SmallPtrSet<const NamedConstant *, 8> Nameable;
  /// The tokens of all that the proof was derived from, for a fingerprint.
  std::string Sources;
};

/// For a guard that stands at \p Anchor and uses \p Accessed.
OrDecline<Configuration> configurationOf(Unit &U, const Flattened &Function,
                                         const Footprint &Accessed,
                                         clang::SourceLocation Anchor);

/// A statement that is analysed without the rest of its function.
struct Passage {
  const clang::FunctionDecl &Function;
  const clang::Stmt &Whole;
  const NamedConstants &Constants;

  /// Its own text first, then any other that the proof rests on.
  std::vector<clang::SourceRange> Texts;
  llvm::ArrayRef<Construct> Around;
  llvm::ArrayRef<const clang::FunctionDecl *> Callees;
};

/// For a guard in front of \p Code, whose proof uses \p InProof.
OrDecline<Configuration>
configurationOf(Unit &U, const Passage &Code,
                llvm::ArrayRef<const NamedConstant *> InProof);

} // namespace hone

#endif
