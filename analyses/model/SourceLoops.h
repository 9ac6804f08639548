// What the AST says about a function's loops.

#ifndef HONE_ANALYSES_MODEL_SOURCELOOPS_H
#define HONE_ANALYSES_MODEL_SOURCELOOPS_H

#include "hone/analyses/Model.h"

#include "clang/AST/Decl.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace hone {

struct SourceLoop {
  const clang::Stmt *Statement;
  int Parent = model::None;
  unsigned Depth = 0;
  bool AccessesArrays = false, Calls = false;
  bool HasTest = false; ///< One that is not a constant.
};

struct SourceLoops {
  std::vector<SourceLoop> Loops; ///< Outer before inner.
  /// The innermost loop that makes a variable anew in each iteration.
  llvm::DenseMap<const clang::VarDecl *, int> DeclaredIn;
  /// The variables that the function names with a qualifier.
  llvm::DenseSet<const clang::VarDecl *> Qualified;
  /// Those that its code reaches where its text does not name them: in a
  /// default or template argument, or by a constant pointer or reference.
  llvm::DenseSet<const clang::VarDecl *> Indirect;
  llvm::DenseSet<const clang::VarDecl *> Assigned;
  bool Catches = false;
  bool ImportsNames = false; ///< By a `using` in a loop.

  /// A name by which a clause in the function can refer to \p Variable, or "".
  std::string nameOf(const clang::VarDecl &Variable) const;
  bool isInside(const clang::VarDecl *Variable, int Loop) const;
};

SourceLoops sourceLoopsOf(const clang::FunctionDecl &Function);

/// Whether a clause can make and assign copies of this type, with no effect.
bool isCopyable(clang::QualType Type, const clang::ASTContext &AST);

/// What the text of the loop \p Number says about it.
LoopTraits traitsOf(const Unit &U, const clang::FunctionDecl &Function,
                    const SourceLoops &All, int Number);

/// It holds provided that only the loop's header changes Counter.
struct OpenMPForm {
  const clang::VarDecl *Counter = nullptr;
  std::string Refusal; ///< As in model::Loop.
  std::vector<std::string> Caveats;
};

OpenMPForm openMPFormOf(const clang::Stmt &Loop,
                        const clang::FunctionDecl &Function);

/// The first value of \p Loop's counter, or its range, or null.
const clang::Expr *startOf(const clang::Stmt &Loop);

/// Whether a call changes nothing but `errno`.
using EffectTest = llvm::function_ref<bool(const clang::FunctionDecl &)>;

/// The first values with which a reduction changes no more than rounding. If it
/// starts with one, it ends with one.
enum class FirstValue {
  Any,
  Boolean,
  BelowInfinity,
  AboveNegativeInfinity,
  AtMostOne, ///< In magnitude, as is the next.
  AtLeastOne,
};

bool isAmong(FirstValue Range, const llvm::APFloat &Number);
/// What may go wrong if \p Variable starts outside \p Range.
std::string hazardWithout(FirstValue Range, const clang::VarDecl &Variable);

struct SourceUpdate {
  model::Update Model;
  FirstValue Needs = FirstValue::Any;
};

/// The variables that \p Loop mentions only in the updates of one reduction.
llvm::MapVector<const clang::VarDecl *, SourceUpdate>
updatesIn(const clang::Stmt &Loop, const clang::ASTContext &AST,
          EffectTest OnlyReads);

llvm::SmallVector<const clang::VarDecl *> variablesIn(const clang::Stmt *Text);

} // namespace hone

#endif
