// A scratch copy of a function with its scalars in registers, and what they
// were like while every assignment was still a store.

#ifndef HONE_ANALYSES_MODEL_PROMOTED_H
#define HONE_ANALYSES_MODEL_PROMOTED_H

#include "hone/analyses/Flattened.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace hone {

/// A scalar that a loop writes.
struct ScalarUse {
  const clang::VarDecl *Variable = nullptr; ///< Null for a temporary.
  bool IsExposed = false, IsLiveAfter = false, IsAlwaysWritten = false;
  bool IsAlwaysRead = false; ///< At Read.
  unsigned Writes = 0;
  llvm::DebugLoc Write, Read;
  llvm::WeakTrackingVH AtHeader; ///< Its value there, if it is exposed.
};

/// Decides which callees are inlined: accessors and other small functions
/// without loops, whose results a subscript may need.
class Leaves {
public:
  Leaves(const Unit &U, const llvm::Module &IR);
  bool contains(const llvm::Function &Callee);
  /// Whether \p Callee changes nothing but `errno`.
  bool onlyReads(const clang::FunctionDecl &Callee);

private:
  bool onlyReads(const llvm::Function &Callee);

  llvm::DenseMap<const llvm::Function *, bool> Readers;
  /// With its callees; 0 if it is no leaf.
  llvm::DenseMap<const llvm::Function *, unsigned> Sizes;
  llvm::DenseMap<const clang::Decl *, const llvm::Function *> Functions;
};

class Promoted {
public:
  /// Unless the function \p Catches, exceptions simply leave it.
  Promoted(Unit &U, const clang::FunctionDecl &Source, llvm::Function &Original,
           Leaves &Inlined, bool Catches);
  /// For an excerpt, which has no traits and keeps no variable for them.
  Promoted(const Unit &U, Flattened Whole);
  /// For the alias tree, which names every variable that is left in memory.
  explicit Promoted(Flattened Alone);

  /// Whether \p Step subscripts a row of a variable-length array.
  static bool isInVariableRow(const llvm::GetElementPtrInst &Step);
  /// Whether \p Index is a subscript times the size of such a row.
  static bool isScaledByRow(const llvm::Value &Index);

  Leaves *Callees = nullptr;
  bool IsExcerpt = false;
  Flattened Function;
  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops;
  bool IsReducible = true;
  llvm::SmallSetVector<const llvm::Function *, 4> InlinedCallees;

  llvm::DenseMap<const llvm::Loop *, std::vector<ScalarUse>> Scalars;
  /// Variables in memory whose address a block stores.
  std::vector<std::pair<const llvm::Value *, const llvm::BasicBlock *>>
      Captures;

private:
  void findLoops();
  void splitTemporaries();
  void promoteScalars();
};

/// For each loop, what it does to those of \p Scalars that it writes. Exposed
/// ones get a load at the header as their AtHeader.
llvm::DenseMap<const llvm::Loop *, std::vector<ScalarUse>>
scalarUsesOf(const Promoted &Function,
             llvm::ArrayRef<llvm::AllocaInst *> Scalars);

} // namespace hone

#endif
