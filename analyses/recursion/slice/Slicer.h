// Splits the functions of a cycle into paths, calls and work.

#ifndef HONE_ANALYSES_RECURSION_SLICE_SLICER_H
#define HONE_ANALYSES_RECURSION_SLICE_SLICER_H

#include "recursion/slice/Evaluator.h"
#include "recursion/slice/Roles.h"

namespace hone::recursion {

class Slicer {
public:
  Slicer(Unit &U, Slice &Code, Concessions Start)
      : Yielded(std::move(Start)), Names(U, Code, Yielded), Variables(Names),
        Code(Code) {}

  /// Fills in the slice. If that IsOpen, counted loops and the helpers that
  /// hold them become control.
  std::optional<Decline> slice();
  /// Instead one path with all calls that data may choose, and no work.
  std::optional<Decline> sliceForTable();

  Concessions Yielded;
  Context Names;
  Roles Variables;

private:
  /// A path, as far as it has come.
  struct Walk {
    Path So;
    Bindings Known;
    std::vector<Level> Loops;
    Formula Inside;
    llvm::DenseSet<const clang::VarDecl *> Defined;
    bool HasReturned = false;
    /// A `return` that data decides.
    const clang::Stmt *MayHaveLeft = nullptr;
  };
  using Walks = std::vector<Walk>;

  std::optional<Decline> repeat(llvm::function_ref<void()> Attempt);
  void refuse(Reason Why, clang::SourceLocation At, const llvm::Twine &Text);

  // Paths.cpp
  void run(const clang::Stmt &S, Walks &All);
  Walks run(const clang::Stmt &S, Walk W);
  Walks branch(const clang::Stmt &S, const clang::Expr &Test, Walk W,
               llvm::function_ref<Walks(bool, Walk)> Take);
  Walks branch(const clang::IfStmt &If, Walk W);
  Walks unroll(const clang::ForStmt &For, const Walk &W);
  Walks openLoop(const clang::ForStmt &For, Walk W);
  std::optional<Walks> openHelper(const clang::Stmt &S, const Walk &W);
  Walks expression(const clang::Expr &E, Step::StepKind Kind, Walk W);
  bool assume(const clang::Stmt &S, Walk &W);

  // Steps.cpp
  Evaluator controlAt(const Walk &W);
  bool adopt(Evaluator &Control, const clang::Stmt &S, Walk &W);
  void declare(const clang::DeclStmt &S, const clang::VarDecl &Variable,
               Walk &W);
  void perform(Step New, Walk &W);
  void call(const clang::CallExpr &E, Walk &W);
  Effects addWork(Step New, Walk &W);
  void finish(Walk W);

  // Checks.cpp
  void checkHoles();
  void checkSurvivors(Path &Each);
  void closeLoops(const Path &Each);
  void checkStability();

  Slice &Code;
  std::optional<Decline> Refusal;
  unsigned Position = 0;
  std::vector<const clang::FunctionDecl *> OpenHelpers;
  std::vector<std::pair<Step, Effects>> AroundCalls;
};

/// Whether \p Use may touch \p Memory, for all that is known before run time.
bool mayReach(const Unit &U, const Access &Use, const Array &Memory);

} // namespace hone::recursion

#endif
