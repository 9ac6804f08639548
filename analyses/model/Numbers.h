// The integers of a function's IR as polynomials.

#ifndef HONE_ANALYSES_MODEL_NUMBERS_H
#define HONE_ANALYSES_MODEL_NUMBERS_H

#include "hone/analyses/Model.h"
#include "model/Promoted.h"

namespace hone {

/// Difference >= 0, or for an equality Difference == 0.
struct Comparison {
  Polynomial Difference;
  Polynomial Left; ///< As the source has it.
};

class Numbers {
public:
  /// The other parts of the model, which numbers refer to.
  class Context {
  public:
    virtual ~Context() = default;
    virtual int loopOf(const llvm::Value &V) const = 0;
    virtual int accessOf(const llvm::LoadInst &Load) = 0;
    virtual model::Address addressOf(const llvm::Value &Pointer) = 0;
    /// The phi or select that \p Base is, if it is a merge.
    virtual const llvm::Value *mergeBehind(int Base) const = 0;
    /// The condition under which \p Merge takes its choice \p Number.
    virtual int guardOfChoice(const llvm::Instruction &Merge,
                              unsigned Number) = 0;
  };

  Numbers(const Unit &U, const Promoted &Code, Context &Rest);

  /// \p V read as signed or unsigned. For a pointer, its bytes from the object
  /// that it is derived from.
  Polynomial of(const llvm::Value &V, bool Signed);
  /// A number that is equal for equal values, whatever their type.
  Polynomial identityOf(const llvm::Value &V);
  Polynomial opaque(int Loop) { return Table.add({.Loop = Loop}); }
  /// \p P, unless it is inexact.
  Polynomial settle(Polynomial P, int Loop) {
    return P.isExact() ? std::move(P) : opaque(Loop);
  }
  Comparison compare(const llvm::ICmpInst &Compare);
  /// The bytes by which the pointer \p Phi has moved since its loop began.
  Polynomial walkOf(const llvm::PHINode &Phi);
  /// Adds courses and guards, which may lead back to their own terms.
  void finish();
  /// After finish(), what every iteration adds to \p Phi.
  std::optional<Polynomial> stepOf(const llvm::PHINode &Phi) const;

  model::Terms Table;
  /// The variables' values.
  std::map<Polynomial, std::string> Names;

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
  struct Unfinished {
    AtomId Id;
    const llvm::Instruction *Source;
    bool IsWalk = false;
  };

  const Meaning &meaningOf(const llvm::Value &V);
  Meaning derive(const llvm::Value &V);
  Meaning deriveArithmetic(const llvm::BinaryOperator &I);
  Meaning deriveCall(const llvm::CallBase &Call);
  Meaning deriveMerge(const llvm::Instruction &I);
  Meaning deriveCounter(const llvm::PHINode &Phi);
  Meaning given(model::Term Made, clang::QualType Type);
  Meaning unknown(const llvm::Value &V);
  Polynomial describe(const llvm::Instruction &I, IntegerType Type);
  std::optional<Polynomial> extremumOf(const llvm::Instruction &I,
                                       llvm::ArrayRef<Polynomial> Choices);
  void addCourse(const Unfinished &Counter);
  bool prefersSigned(const llvm::Instruction &I) const;
  bool isWrappingTemporary(const llvm::Value &V) const;
  Polynomial modular(const llvm::Value &V);
  Polynomial modularResultOf(const llvm::Instruction &I);

  const Unit &U;
  const Promoted &Code;
  Context &Rest;
  std::map<const llvm::Value *, Meaning> Meanings;
  llvm::DenseMap<const llvm::Value *, Polynomial> Identities, Steps;
  llvm::DenseMap<const llvm::Value *, Variable> Variables;
  std::vector<Unfinished> Pending;
};

} // namespace hone

#endif
