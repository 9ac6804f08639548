// Slices a function down to what decides its recursive calls.
//
// A variable is tainted if a call's result may flow into it. The slice keeps
// the conditions around calls and the statements that those and the arguments
// need. None of that may be tainted, so each runs just when the original's
// does.

#include "recursion/table/Table.h"

#include "hone/analyses/Constructs.h"
#include "recursion/slice/Context.h"

using namespace clang;

namespace hone::recursion {
namespace {

class DemandSlicer {
public:
  DemandSlicer(const Unit &U, const Cycle &Calls)
      : U(U), Calls(Calls), Body(*Calls.entry().getBody()) {
    forEachIn(Body, [&](const Stmt &S) {
      if (const auto *Declarations = dyn_cast<DeclStmt>(&S))
        for (const Decl *Each : Declarations->decls()) {
          const auto *Variable = dyn_cast<VarDecl>(Each);
          if (Variable && Variable->hasLocalStorage() &&
              Variable->getType()->isScalarType())
            Locals.push_back(Variable);
          else
            refuse(S, "hone does not follow this declaration");
        }
      if (const auto *Operator = dyn_cast<UnaryOperator>(&S);
          Operator && Operator->getOpcode() == UO_AddrOf)
        refuse(S, "hone does not follow this address");
      if (isa<StmtExpr>(S) &&
          contains(S, llvm::IsaPred<ReturnStmt, BreakStmt, ContinueStmt>))
        refuse(S, "hone does not follow this expression");
    });
  }

  OrDecline<Demand> slice() {
    for (size_t Before = -1;
         std::exchange(Before, Tainted.size()) != Tainted.size();)
      taint(Body, false);
    Demand Result;
    for (size_t Before = -1;
         std::exchange(Before, Needed.size()) != Needed.size();)
      Result.Body = statement(Body, false);
    if (Refusal)
      return *Refusal;
    return Result;
  }

private:
  using Demands = std::vector<Demand>;

  void refuse(const Stmt &S, StringRef Text) {
    if (!Refusal)
      Refusal = {Reason::DataSteers, U.placeOf(S.getBeginLoc()), Text.str()};
  }
  bool hasCalls(const Stmt &S) const { return !Calls.callsIn(S).empty(); }
  bool isTainted(const Stmt &S) const {
    return contains(S, [&](const Stmt &Part) {
      return Calls.calleeOf(Part) || (isa<DeclRefExpr>(Part) &&
                                      Tainted.contains(variableNamedBy(&Part)));
    });
  }
  bool changesNeeded(const Stmt &S) const {
    return llvm::any_of(Needed,
                        [&](auto *Each) { return !onlyReads(S, *Each); });
  }
  void need(const Stmt &S) {
    if (isTainted(S))
      refuse(S, "the result of a call decides another call");
    forEachIn(S, [&](const Stmt &Part) {
      if (isa<DeclRefExpr>(Part) &&
          llvm::is_contained(Locals, variableNamedBy(&Part)))
        Needed.insert(variableNamedBy(&Part));
    });
  }

  /// Whether a result decides if \p S jumps out of a loop's iteration.
  bool jumpsByTaint(const Stmt &S) const {
    return contains(S, [&](const Stmt &Part) {
      const auto *If = dyn_cast<IfStmt>(&Part);
      return If && isTainted(*If->getCond()) &&
             contains(Part, llvm::IsaPred<BreakStmt, ContinueStmt>);
    });
  }

  void taint(const Stmt &S, bool IsSteered) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(&S))
      for (const Decl *Each : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Each);
            Variable && Variable->hasInit() &&
            (IsSteered || isTainted(*Variable->getInit())))
          Tainted.insert(Variable);
    if (isa<Expr>(S)) {
      for (const VarDecl *Each : Locals)
        if ((IsSteered || isTainted(S)) && !onlyReads(S, *Each))
          Tainted.insert(Each);
      return;
    }
    if (const auto *If = dyn_cast<IfStmt>(&S))
      IsSteered |= isTainted(*If->getCond());
    else if (const auto *For = dyn_cast<ForStmt>(&S))
      IsSteered |=
          jumpsByTaint(S) || (For->getCond() && isTainted(*For->getCond()));
    else if (isa<WhileStmt, DoStmt, SwitchStmt>(S))
      IsSteered |= isTainted(S);
    for (const Stmt *Each : childrenOf(S))
      taint(*Each, IsSteered);
  }

  /// A macro such as MAX repeats its arguments in its branches.
  bool onlyRepeats(const Stmt &Branch, ArrayRef<Demand> InTest) const {
    auto SpellingOf = [&](const Stmt *Each) {
      return std::pair(U.sources().getSpellingLoc(Each->getBeginLoc()),
                       U.sources().getSpellingLoc(Each->getEndLoc()));
    };
    return llvm::all_of(Calls.callsIn(Branch), [&](const CallExpr *Later) {
      return llvm::any_of(InTest, [&](const Demand &Sure) {
        return Sure.Kind == Demand::Mark &&
               SpellingOf(Sure.Code) == SpellingOf(Later);
      });
    });
  }

  Demands marks(const Stmt &E) {
    if (!hasCalls(E))
      return {};
    if (Calls.calleeOf(E)) {
      for (const Expr *Each : cast<CallExpr>(E).arguments()) {
        need(*Each);
        if (changesNeeded(*Each))
          refuse(*Each, "an argument changes a variable");
      }
      return {{Demand::Mark, &E}};
    }
    auto Parts = childrenOf(E);
    const auto *Operator = dyn_cast<BinaryOperator>(&E);
    bool IsLogical = Operator && Operator->isLogicalOp();
    if (isa<BinaryConditionalOperator, StmtExpr, UnaryExprOrTypeTraitExpr>(E))
      refuse(E, "hone does not follow this expression");
    if (!IsLogical && !isa<ConditionalOperator>(E)) {
      Demands All;
      for (const Stmt *Each : Parts)
        llvm::append_range(All, marks(*Each));
      return All;
    }
    if (Demands InTest = marks(*Parts[0]);
        llvm::all_of(llvm::drop_begin(Parts), [&](const Stmt *Each) {
          return onlyRepeats(*Each, InTest);
        }))
      return InTest;
    need(*Parts[0]);
    Demand Choice{Demand::Branch, Parts[0], nullptr, marks(*Parts[1]),
                  IsLogical ? Demands() : marks(*Parts[2])};
    if (IsLogical && Operator->getOpcode() == BO_LOr)
      std::swap(Choice.Body, Choice.Else);
    return {Choice};
  }

  Demands branch(const IfStmt &If, bool MoreFollows) {
    const Expr &Test = *If.getCond();
    Demand Result{
        Demand::Branch, &Test, nullptr, statement(*If.getThen(), MoreFollows),
        If.getElse() ? statement(*If.getElse(), MoreFollows) : Demands()};
    if (If.getInit() || If.getConditionVariable())
      refuse(If, "hone does not follow this declaration");
    if (Result.Body.empty() && Result.Else.empty() && !changesNeeded(Test))
      return marks(Test);
    need(Test);
    return {Result};
  }

  Demands loop(const Stmt &S, bool MoreFollows) {
    auto Parts = childrenOf(S);
    bool Jumps =
        MoreFollows &&
        (contains(S, llvm::IsaPred<ReturnStmt>) ||
         (isa<SwitchStmt>(S) && contains(S, llvm::IsaPred<ContinueStmt>)));
    if (!hasCalls(S) && !Jumps && !changesNeededOutside(S))
      return {};
    if (!isa<ForStmt, WhileStmt>(S))
      refuse(S, "hone does not follow this statement");
    for (const Stmt *Each : ArrayRef(Parts).drop_back())
      need(*Each);
    return {{Demand::Loop, &S, nullptr, statement(*Parts.back(), true)}};
  }

  bool changesNeededOutside(const Stmt &S) const {
    return llvm::any_of(Needed, [&](const VarDecl *Each) {
      return !onlyReads(S, *Each) && !contains(S, [&](const Stmt &Part) {
        const auto *Declarations = dyn_cast<DeclStmt>(&Part);
        return Declarations && llvm::is_contained(Declarations->decls(), Each);
      });
    });
  }

  Demands statement(const Stmt &S, bool MoreFollows) {
    Demands All;
    if (const auto *Block = dyn_cast<CompoundStmt>(&S)) {
      for (const Stmt *Each : llvm::reverse(Block->body())) {
        Demands Own = statement(*Each, MoreFollows);
        if (isa<CompoundStmt>(Each) && !Own.empty())
          Own = {{.Body = Own}};
        All.insert(All.begin(), Own.begin(), Own.end());
        MoreFollows |= !Own.empty();
      }
    } else if (const auto *If = dyn_cast<IfStmt>(&S)) {
      return branch(*If, MoreFollows);
    } else if (isa<ForStmt, WhileStmt, DoStmt, SwitchStmt>(S)) {
      return loop(S, MoreFollows);
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(&S)) {
      for (const Decl *Each : Declarations->decls()) {
        const auto *Variable = dyn_cast<VarDecl>(Each);
        const Expr *Initial = Variable ? Variable->getInit() : nullptr;
        if (Initial && (Needed.contains(Variable) || changesNeeded(*Initial))) {
          Needed.insert(Variable);
          need(*Initial);
        }
        if (Needed.contains(Variable))
          All.push_back({Demand::Declare, Initial, Variable});
        else if (Initial)
          llvm::append_range(All, marks(*Initial));
      }
    } else if (isa<BreakStmt, ContinueStmt>(S) ||
               (isa<Expr>(S) && changesNeeded(S))) {
      need(S);
      All.push_back({Demand::Copy, &S});
    } else if (isa<ReturnStmt, Expr, NullStmt>(S)) {
      if (changesNeeded(S))
        refuse(S, "hone does not follow this statement");
      All = marks(S);
      if (isa<ReturnStmt>(S) && MoreFollows)
        All.push_back({Demand::Return});
    } else {
      refuse(S, "hone does not follow this statement");
    }
    return All;
  }

  const Unit &U;
  const Cycle &Calls;
  const Stmt &Body;
  std::vector<const VarDecl *> Locals;
  llvm::DenseSet<const VarDecl *> Tainted, Needed;
  std::optional<Decline> Refusal;
};

} // namespace

OrDecline<Demand> demandOf(const Unit &U, const Cycle &Calls) {
  return DemandSlicer(U, Calls).slice();
}

} // namespace hone::recursion
