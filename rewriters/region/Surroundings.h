// What an edit of a Body may ask of the code around it.

#ifndef HONE_REWRITERS_REGION_SURROUNDINGS_H
#define HONE_REWRITERS_REGION_SURROUNDINGS_H

#include "hone/analyses/Configuration.h"
#include "hone/analyses/reuse/Body.h"

namespace hone::reuse {

/// What the code around a Body can be made to promise.
class Surroundings {
public:
  virtual ~Surroundings() = default;

  /// Why two bases, or the rows of one, cannot be kept apart; if so.
  virtual std::optional<Decline> objectionTo(const Base &A, const Base &B) = 0;
  virtual bool canAssumePositive(const Polynomial &P) = 0;

  /// The region's directive. Null in a kernel, whose compiler knows that the
  /// bases are apart.
  const Construct *Region = nullptr;
};

bool isRestricted(const Base &Memory);

/// Whether the two cannot overlap on the host, given that one is written.
bool areApartByDeclaration(const Base &A, const Base &B, const Usage &Uses);

/// The named constants that subscripts and bounds are made of.
std::vector<const NamedConstant *> constantsIn(const Body &Code);

/// A test that the element at \p At still has \p Type, if that can change: it
/// is declared outside the text that is copied.
std::optional<Assumption> typeTestOf(const Address &At, llvm::StringRef Type);

} // namespace hone::reuse

#endif
