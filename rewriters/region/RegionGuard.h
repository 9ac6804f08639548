// What a region's version needs of the memory that it is given.

#ifndef HONE_REWRITERS_REGION_REGIONGUARD_H
#define HONE_REWRITERS_REGION_REGIONGUARD_H

#include "hone/analyses/Callers.h"
#include "hone/analyses/Work.h"
#include "hone/analyses/reuse/Placement.h"
#include "region/Surroundings.h"
#include "text/FileText.h"
#include "version/Premises.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace hone::reuse {

class RegionGuard : public Surroundings {
public:
  RegionGuard(Unit &U, Callers &Known, Body &Code, const FileText &Text,
              const Construct &Region, const Placement &Data);

  std::optional<Decline> objectionTo(const Base &A, const Base &B) override;
  bool canAssumePositive(const Polynomial &P) override;

  /// Takes on that no store reaches the steady \p Loads, or takes on nothing.
  std::optional<Decline> protect(llvm::ArrayRef<int> Loads);
  std::optional<Decline> objectionToProtecting(llvm::ArrayRef<int> Loads);
  /// These two take on what the guard has no objection to.
  void require(const Base &A, const Base &B);
  void requirePositive(const Polynomial &P);
  /// All that was required.
  Premises premises();
  Work work(const Premises &Needs);

private:
  enum class Method { Nothing, Callers, Host, HostAndDevice };

  using Pair = std::pair<const Base *, const Base *>;

  OrDecline<std::vector<Pair>> pairsFor(llvm::ArrayRef<int> Loads);
  OrDecline<Method> methodFor(const Base &First, const Base &Second);
  bool needsNoTest(const Base &A, const Base &B) const;
  bool areApartInAllCalls(const Base &A, const Base &B);
  const OrDecline<const Buffer *> &bufferOf(const Base &Memory);
  std::optional<std::string> staleIn(llvm::ArrayRef<const Range *> Formulas);
  bool canScanOnDevice(const Location &Element) const;
  Space spaceOf(const Base &Memory) const;
  std::optional<std::vector<std::string>>
  sectionTests(const Base &Memory) const;
  std::optional<std::string> spellOperand(const clang::Expr &Value) const;
  std::optional<std::string> probeClauses() const;

  Unit &U;
  Callers &Known;
  Body &Code;
  const FileText &Text;
  const Placement &Data;
  std::map<const Base *, OrDecline<const Buffer *>> Buffers;

  llvm::MapVector<Pair, Method> Pairs;
  llvm::SetVector<const Base *> Tested;
  llvm::SetVector<const Range *> Positive;
};

} // namespace hone::reuse

#endif
