// What a function does besides plain loads and stores.

#ifndef HONE_ANALYSES_MEMORY_EFFECTS_H
#define HONE_ANALYSES_MEMORY_EFFECTS_H

#include "memory/Provenance.h"

#include <set>

namespace hone {

class Effects {
public:
  Effects(const Unit &U, const Flattened &Function, Provenance &Pointers);

  /// A call or a synchronisation whose effect on memory cannot be bounded.
  const std::optional<Decline> &obstacle() const { return Obstacle; }

  /// Why another thread may use the memory of \p Accesses during the call.
  std::optional<Message> sharing(llvm::ArrayRef<const MemoryOperand *> Accesses,
                                 llvm::StringRef Name) const;

  /// See Footprint::IgnoredIndices.
  std::vector<std::string> ignoredIndices() const;

private:
  void inspectCall(const llvm::CallBase &Call);
  void inspectAccess(const MemoryOperand &Operand);
  void refuse(Reason Why, const llvm::Instruction &At, const llvm::Twine &Text);
  bool isPrivate(const llvm::Value &Pointer);
  bool storesPointers();

  const Unit &U;
  const Flattened &Function;
  Provenance &Pointers;
  std::optional<Decline> Obstacle;
  std::vector<const llvm::Instruction *> Barriers;
  std::set<std::string> GeometryRead;
  bool ThreadsDiffer = false, WritesPlainly = false;
};

} // namespace hone

#endif
