// Names every load and store in the user's terms, before any pass has run.

#ifndef HONE_ANALYSES_ACCESSTABLE_H
#define HONE_ANALYSES_ACCESSTABLE_H

#include "hone/analyses/Location.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace hone {

class Unit;

/// An access keeps its entry through promotion, cloning and inlining, because
/// the instruction carries the entry's number as metadata.
class AccessTable {
public:
  AccessTable(const Unit &U, llvm::Module &Module);

  /// What \p Access touches, as the function that holds its source spells it.
  const Location &locationOf(const llvm::Instruction &Access) const;
  /// What \p Copy reads. It must be as Clang emitted it.
  Location sourceOf(const llvm::MemTransferInst &Copy) const {
    const auto *Length = llvm::dyn_cast<llvm::ConstantInt>(Copy.getLength());
    return locate(*Copy.getRawSource(),
                  Length ? Length->getZExtValue() : UINT32_MAX,
                  Copy.getDataLayout());
  }

  /// The variable that \p Storage is: an alloca, a global, or an argument,
  /// which stands for its parameter unless that is passed in pieces.
  const clang::VarDecl *variableOf(const llvm::Value &Storage) const {
    return Variables.lookup(&Storage);
  }

private:
  void findGlobals(const llvm::Module &Module);
  void findLocals(const Unit &U, llvm::Function &Function);
  Location locate(const llvm::Value &Address, uint64_t Size,
                  const llvm::DataLayout &Layout) const;

  unsigned MetadataKind;
  llvm::DenseMap<const llvm::Value *, const clang::VarDecl *> Variables;
  std::vector<Location> Entries{1}; // The first is unnamed memory.
};

} // namespace hone

#endif
