// What a region's temporaries need of the memory that it is given.

#ifndef HONE_REWRITERS_SCALARS_REGIONGUARD_H
#define HONE_REWRITERS_SCALARS_REGIONGUARD_H

#include "hone/analyses/Callers.h"
#include "hone/analyses/Work.h"
#include "hone/analyses/reuse/Placement.h"
#include "scalars/Temporary.h"
#include "version/Premises.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace hone::reuse {

class RegionGuard : public Surroundings {
public:
  RegionGuard(Unit &U, Callers &Known, const Body &Code, const FileText &Text,
              const Construct &Region, const Placement &Data);

  std::optional<Decline> objectionTo(const Reference &A,
                                     const Reference &B) override;
  bool canAssumePositive(const Polynomial &P) override;

  /// Takes on that no store reaches the variables that the model trusts.
  std::optional<Decline> protectTrusted();
  void require(const Temporary &Made);

  /// All that was required, in the configuration \p Build.
  Premises premises(Configuration Build);
  Work work() { return workOf(Code.Nodes.front()); }

private:
  enum class Method { Nothing, Callers, Host, HostAndDevice };
  OrDecline<Method> methodFor(const Reference &A, const Reference &B);
  bool areApartByDeclaration(const Base &A, const Base &B) const;
  bool areApartInAllCalls(const Base &A, const Base &B);
  Space spaceOf(const Base &Memory) const;
  std::optional<std::vector<std::string>>
  sectionTests(const Base &Memory) const;
  std::optional<std::string> spellOperand(const clang::Expr &Value) const;
  std::optional<std::string> probeClauses() const;
  void require(const Reference &A, const Reference &B);

  std::string addressOf(const Base &Memory) const;
  Work workOf(const Node &Part);

  Unit &U;
  Callers &Known;
  const Body &Code;
  const FileText &Text;
  const Placement &Data;
  Extents Ranges;
  std::map<const Reference *, OrDecline<const Range *>> Rows;

  using Pair = std::pair<const Base *, const Base *>;
  llvm::MapVector<Pair, Method> Pairs;
  llvm::MapVector<const Base *, llvm::SetVector<const Range *>> Tested;
  llvm::SetVector<const Range *> Positive;
};

} // namespace hone::reuse

#endif
