// What the calls do whose bodies no unit has: intrinsics, libc and libdevice.

#ifndef HONE_ANALYSES_MODEL_LIBRARYCALLS_H
#define HONE_ANALYSES_MODEL_LIBRARYCALLS_H

#include "hone/analyses/Unit.h"

#include "llvm/IR/InstrTypes.h"

namespace hone {

/// Whether \p Function's name says what it does: a system header declares it or
/// the compiler knows it, and the unit has no definition of its own.
bool isLibrarys(const clang::FunctionDecl &Function);

/// The attribute of the other functions in the IR. Those that only the compiler
/// calls lack it.
constexpr llvm::StringLiteral ProgramsOwn = "hone.own";

/// Stands for an allocator in scratch copies.
constexpr llvm::StringLiteral AllocationFunction = "hone.allocate";

struct LibraryCall {
  /// A letter for each argument; the last repeats. Through a pointer it may
  /// r: read, w: read and write, f: free, -: do nothing. e and c are r and w
  /// where it also hands the pointer on.
  llvm::StringRef Arguments;
  enum Behaviour {
    Computes,
    InputOutput,
    Allocates,
    AllocatesInto, ///< Its first argument.
    Leaves,
    Barrier, ///< Orders memory among the threads of one block.
    Fence,   ///< Orders memory with code outside the block.
  } Does = Computes;
  bool SetsErrno = false;
  llvm::StringRef HiddenState;
  bool IsPerThread = false; ///< It matters which thread calls it.

  char useOf(unsigned Argument) const {
    return Arguments[std::min<size_t>(Argument, Arguments.size() - 1)];
  }
};

/// What \p Call does in detail, unless it calls the program or unknown code.
std::optional<LibraryCall> libraryCallOf(const llvm::CallBase &Call);

/// Whether \p Call touches no memory that the program can name, `errno` aside.
bool onlyComputes(const llvm::CallBase &Call);

/// Whether \p Call is known to return fresh memory.
bool allocates(const llvm::CallBase &Call);

/// Turns `atomicAdd_block` and its kin into atomic instructions on the same
/// memory. They need not give the same value.
void lowerScopedAtomics(llvm::Module &IR);

bool passesPointers(const llvm::CallBase &Call);

/// The built-in variable that \p Call reads, like `blockIdx.x`, or "".
std::string geometryReadBy(const llvm::CallBase &Call);

/// Whether \p Call's result tells the threads of a warp apart.
bool readsLane(const llvm::CallBase &Call);

/// Whether \p Call's result tells threads apart in some other way.
bool identifiesThread(const llvm::CallBase &Call);

} // namespace hone

#endif
