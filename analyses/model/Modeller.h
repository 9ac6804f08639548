// Turns one function's IR into its model. Addresses.cpp,
// Guards.cpp, Steps.cpp, Loops.cpp and FirstValues.cpp each hold a part.

#ifndef HONE_ANALYSES_MODEL_MODELLER_H
#define HONE_ANALYSES_MODEL_MODELLER_H

#include "model/LibraryCalls.h"
#include "model/Numbers.h"
#include "model/SourceLoops.h"

namespace hone {

constexpr llvm::StringLiteral ErrnoFunction = "__errno_location";

std::string symbolOf(const llvm::GlobalVariable &Global);
const llvm::Value &withoutCasts(const llvm::Value &Pointer);

/// The values from which \p Pointer is derived by arithmetic and merges.
llvm::SmallVector<const llvm::Value *, 2> objectsOf(const llvm::Value &Pointer);

struct MemoryOperand {
  const llvm::Instruction *Access;
  const llvm::Value *Address;
  llvm::Type *Type;          ///< Null for a copy or fill,
  const llvm::Value *Length; ///< which has this instead.
  bool Reads, Writes;
};

class Modeller final : Numbers::Context {
public:
  using GlobalNumbers = llvm::function_ref<int(llvm::StringRef)>;

  Modeller(const Unit &U, const Promoted &Code, const SourceLoops &Text,
           GlobalNumbers Globals, model::Function &Result);
  void run();
  model::Address addressOf(const llvm::Value &Pointer) override;

  /// For each base, the value that it stands for, if any.
  std::vector<const llvm::Value *> Pointers;

private:
  // Addresses.cpp
  const llvm::Value *mergeBehind(int Base) const override;
  model::Address deriveAddress(const llvm::Value &Pointer);
  model::Address follow(model::Address From, const llvm::GEPOperator &Step);
  std::optional<model::Address> walkOf(const llvm::PHINode &Phi);
  model::Base describeBase(const llvm::Value &Pointer);
  model::Base describeVariable(model::Base Made,
                               const clang::VarDecl *Variable);
  model::Address pseudoGlobal(llvm::StringRef Name);
  int addBase(model::Base Made);
  int homeOf(const llvm::AllocaInst &Storage);

  // Guards.cpp
  int addCondition(model::Condition Made);
  int negation(int Condition);
  int both(int Left, int Right);
  int either(int Left, int Right);
  int conditionOf(const llvm::Value &Flag);
  int deriveCondition(const llvm::Value &Flag);
  std::optional<int> truthOf(const llvm::Value &Flag, unsigned Depth = 0);
  int comparisonOf(const llvm::ICmpInst &Compare);
  int guardOfChoice(const llvm::Instruction &Merge, unsigned Number) override;
  int choice(const void *Chooser, int Loop,
             llvm::ArrayRef<llvm::BasicBlock *> Targets,
             const llvm::BasicBlock &To);
  int guardOf(const llvm::BasicBlock &Block);
  int guardOfEdge(const llvm::BasicBlock &From, const llvm::BasicBlock &To);
  bool alwaysReaches(const llvm::BasicBlock &From,
                     const llvm::BasicBlock &To) const;

  // Steps.cpp
  void addStep(model::Step::StepKind Kind, int Number,
               const llvm::BasicBlock &In);
  std::vector<model::Step> &stepsOf(const llvm::BasicBlock &Block);
  /// Or a subtraction; it matters only if both are pointers.
  void addComparison(const llvm::Value &Left, const llvm::Value &Right);
  void addInstruction(const llvm::Instruction &I);
  void addAnchors(const llvm::Instruction &I);
  void addLoad(const llvm::LoadInst &Load);
  int accessOf(const llvm::LoadInst &Load) override;
  model::Access describeAccess(const MemoryOperand &Operand);
  model::Access accessBy(const llvm::Instruction &I, model::Address At);
  int addAccess(model::Access Made, const llvm::Instruction &I);
  void addEvent(model::Event::EventKind Kind, const llvm::CallBase &Call,
                llvm::StringRef Name = "");
  void addLibraryCall(const llvm::CallBase &Call, const LibraryCall &Effect);
  void addCall(const llvm::CallBase &Call);
  int callNumber(const llvm::CallBase &Call);
  void escape(const llvm::Value &Pointer);
  int variableNumber(const clang::VarDecl *Variable);

  // Loops.cpp
  void matchLoops();
  /// The loop whose first value or range \p I helps to compute, or None.
  int loopStartedBy(const llvm::Instruction &I) const;
  void describeLoop(const llvm::Loop &Loop);
  void describeExits(const llvm::Loop &Loop, const SourceLoop &Source,
                     model::Loop &Made);
  model::Scalar describeScalar(const ScalarUse &Use, const llvm::Loop &Loop);
  int loopOf(const llvm::BasicBlock &Block) const;
  int loopOf(const llvm::Value &V) const override;
  int loopDeclaring(const clang::VarDecl *Variable) const;

  // FirstValues.cpp
  /// Whether the reduction of \p Variable enters \p Loop with a value in \p
  /// Range.
  bool startsWith(FirstValue Range, const clang::VarDecl &Variable,
                  const llvm::Loop &Loop);
  bool areAmong(FirstValue Range,
                llvm::ArrayRef<const llvm::Value *> First) const;

  const Unit &U;
  const Promoted &Code;
  const SourceLoops &Text;
  GlobalNumbers Globals;
  model::Function &Result;
  const llvm::DataLayout &Layout;

  Numbers Known;

  /// The blocks from which the function can return.
  llvm::DenseSet<const llvm::BasicBlock *> Returning;
  llvm::DenseMap<const llvm::Value *, model::Address> Addresses;
  llvm::StringMap<int> GlobalBases;
  llvm::DenseMap<int, int> LoadedBases; ///< By access.
  std::map<std::tuple<int, Polynomial, int, int>, int> Conditions;
  llvm::DenseMap<const llvm::Value *, int> Flags, Guards, Loads, Calls;
  llvm::DenseMap<const void *, Polynomial> Selectors;
  /// The loads of the current block that nothing may have overwritten since.
  std::map<std::pair<model::Address, const llvm::Type *>, int> Available;
  llvm::DenseMap<const clang::VarDecl *, int> Variables;
  llvm::DenseMap<const llvm::Loop *, int> LoopNumbers, SourceOf;
  llvm::DenseMap<int, int> LoopFor; ///< For each source loop that has one.

  /// The phis of the reductions for which startsWith() has held.
  llvm::DenseMap<const llvm::Value *, FirstValue> Reduced;

  using LineAndColumn = std::pair<unsigned, unsigned>;
  /// The text from a loop's keyword to the end of its first value or range.
  struct Start {
    LineAndColumn First, Last;
    int Loop;
  };
  std::vector<Start> Starts;
};

} // namespace hone

#endif
