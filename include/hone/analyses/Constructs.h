// OpenACC and OpenMP directives in common terms.

#ifndef HONE_ANALYSES_CONSTRUCTS_H
#define HONE_ANALYSES_CONSTRUCTS_H

#include "clang/AST/Decl.h"
#include "clang/AST/Expr.h"

#include <optional>

namespace hone {

/// One argument of a clause.
struct Operand {
  enum OperandRole {
    Data,          ///< `map`, `copy`, `present` and the like.
    DeviceAddress, ///< `deviceptr`, `is_device_ptr`, `has_device_addr`.
    FirstPrivate,
    Private,   ///< Also `reduction`, `lastprivate` and `linear`.
    LoopCount, ///< Says how many loops the directive binds.
    Other,
  } Role;
  const clang::Expr *Written;
  const clang::VarDecl *Variable; ///< The one that it names or is a part of.
  bool IsWhole;                   ///< It is just the variable's name.
};

struct Construct {
  enum ConstructKind {
    Parallel, ///< This and the next two are OpenACC's.
    Kernels,
    Serial,
    Target,
    HostParallel,
    Nest, ///< A plain loop, taken as a region of its own.
    Data, ///< Structured.
    Atomic,
    Sections,
    Transformation,
    Other,
  } Kind = Other;
  const clang::Stmt *Directive = nullptr;
  const clang::Stmt *Body = nullptr; ///< Null if it stands alone.
  bool IsOpenACC = false;

  unsigned Loops = 0; ///< How many it binds.
  enum LoopSchedule {
    Sequential,
    Unstated, ///< A plain `acc loop`, which the compute construct decides.
    Chosen,   ///< By the compiler, or with some order among the iterations.
    Shared,
  } Schedule = Shared;

  std::vector<Operand> Operands;
  bool MapsByDefault = false; ///< Unnamed scalars need not be firstprivate.
  bool IsDeferred = false;    ///< It waits for other tasks, or they for it.
  const clang::Expr *Device = nullptr, *Condition = nullptr;

  bool isOnHost() const { return Kind == HostParallel || Kind == Nest; }
  bool isOffload() const { return Kind <= Target; }
};

std::optional<Construct> constructOf(const clang::Stmt &S);

/// The operands of the `acc declare` directives directly in \p Scope.
std::vector<Operand> operandsDeclaredIn(const clang::DeclContext &Scope);

/// The children of \p S as they are written: for a directive, its statement.
llvm::SmallVector<const clang::Stmt *, 4> childrenOf(const clang::Stmt &S);

/// Whether \p Test holds for \p S or anything that is written inside it.
bool contains(const clang::Stmt &S,
              llvm::function_ref<bool(const clang::Stmt &)> Test);
void forEachIn(const clang::Stmt &S,
               llvm::function_ref<void(const clang::Stmt &)> Visit);

/// The variable that \p E is, but for parentheses and implicit conversions.
const clang::VarDecl *variableNamedBy(const clang::Stmt *E);

} // namespace hone

#endif
