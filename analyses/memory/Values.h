// Integers and pointer offsets of a function as polynomials.
//
// Arithmetic that cannot overflow (`nsw`) is exact. Everything else becomes an
// atom: a conversion that may wrap, a division, a merge, a loop counter.

#ifndef HONE_ANALYSES_MEMORY_VALUES_H
#define HONE_ANALYSES_MEMORY_VALUES_H

#include "hone/analyses/Polynomial.h"
#include "hone/analyses/Range.h"
#include "memory/Provenance.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace hone {

struct Atom {
  enum AtomKind {
    Given,     ///< An input of the guard.
    Wrapped,   ///< Its operand, converted to Type.
    Operation, ///< Op of its operands.
    Merge,     ///< One of its operands; Source is the phi or select.
    Counter,   ///< A phi of a loop's header; its operand is the first value.
    Sum,       ///< Its operand, which a condition bounds as a whole.
    Unknown,
  } Kind = Unknown;
  llvm::SmallVector<Polynomial, 2> Operands;
  IntegerType Type;
  Range::Operation Op = Range::Span;
  const Range *Input = nullptr;
  const llvm::Instruction *Source = nullptr;

  /// For a counter that is known to move one way and not to wrap: 1 or -1.
  int Direction = 0;
  /// 0 if fixed for the whole call; otherwise above that of its operands.
  unsigned Rank = 0;
  hone_range Always = hone_any();
  std::string Name;
};

/// Difference >= 0, or with NotEqual Difference != 0.
struct Comparison {
  Polynomial Difference;
  bool NotEqual = false;
  Polynomial Left; ///< As the source has it.
};

class Values {
public:
  Values(const Unit &U, const Flattened &Function, Provenance &Pointers,
         const llvm::DominatorTree &Dominators, const llvm::LoopInfo &Loops,
         RangePool &Pool);

  /// \p V read as signed or unsigned. For a pointer, its offset from its
  /// origin.
  Polynomial of(const llvm::Value &V, bool Signed);
  /// The atom of \p Phi, if that is a counter.
  std::optional<AtomId> counterOf(const llvm::PHINode &Phi);
  /// What follows from \p Compare giving \p Outcome.
  llvm::SmallVector<Comparison, 2> compare(const llvm::ICmpInst &Compare,
                                           bool Outcome);

  const Atom &operator[](AtomId Id) const { return Atoms[Id]; }
  AtomId sum(const Polynomial &P);
  /// The terms of \p P that differ between threads or iterations.
  Polynomial varying(const Polynomial &P) const;
  /// Whether \p Test holds for an atom from which \p P is computed.
  bool mentions(const Polynomial &P,
                llvm::function_ref<bool(AtomId)> Test) const;

  /// The variables, other than parameters, whose entry values are inputs.
  llvm::ArrayRef<const clang::VarDecl *> variablesRead() const {
    return VariablesRead;
  }

private:
  /// Value equals the bits modulo 2^width. The flags say for which readings it
  /// is known to be the very number.
  struct Meaning {
    Polynomial Value;
    bool AsSigned = false, AsUnsigned = false;
  };
  struct Variable {
    std::string Name;
    bool Signed;
  };

  const Meaning &meaningOf(const llvm::Value &V);
  Meaning derive(const llvm::Value &V);
  Meaning deriveArithmetic(const llvm::BinaryOperator &I);
  Meaning deriveCall(const llvm::CallBase &Call);
  Meaning deriveLoad(const llvm::LoadInst &Load);
  Meaning deriveMerge(const llvm::Instruction &I);
  Meaning deriveCounter(const llvm::PHINode &Phi, const llvm::Loop &Loop);
  Polynomial addressOf(const Origin &Base);
  Polynomial deriveOffset(const llvm::Value &Pointer);
  Polynomial offsetOfStep(const llvm::GEPOperator &Step, const Origin &Base);
  std::optional<Polynomial> extremumOf(const llvm::Instruction &I,
                                       const Atom &Merge);
  int directionOf(const llvm::PHINode &Phi, const llvm::Loop &Loop,
                  bool Signed) const;
  bool prefersSigned(const llvm::Instruction &I) const;

  bool isWrappingTemporary(const llvm::Value &V) const;
  Polynomial modular(const llvm::Value &V);
  Polynomial modularResultOf(const llvm::Instruction &I);

  Polynomial intern(Atom Made);
  Polynomial given(const Input &Source, hone_range Possible);
  Meaning given(const Input &Source, clang::QualType Type);
  Polynomial wrap(const Polynomial &P, IntegerType Type);
  Polynomial operation(Range::Operation Op,
                       llvm::ArrayRef<Polynomial> Operands);
  Meaning unknown(const llvm::Value &V);
  hone_range alwaysOf(const Polynomial &P) const;

  const Unit &U;
  const Flattened &Function;
  Provenance &Pointers;
  const llvm::DominatorTree &Dominators;
  const llvm::LoopInfo &Loops;
  RangePool &Pool;

  std::deque<Atom> Atoms;
  std::map<std::tuple<int, std::vector<Polynomial>, int, int, const void *>,
           AtomId>
      AtomIndex;
  std::map<const llvm::Value *, Meaning> Meanings;
  llvm::DenseMap<const llvm::Value *, Variable> Variables;
  /// Of the variables with that value.
  std::map<Polynomial, std::string> Names;
  std::vector<const clang::VarDecl *> VariablesRead;
};

} // namespace hone

#endif
