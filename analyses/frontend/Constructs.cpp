#include "hone/analyses/Constructs.h"

#include "clang/AST/DeclOpenACC.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/StmtOpenACC.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace hone {
namespace {

/// Clang moves some OpenMP operands into variables of its own.
const Expr *asWritten(const Expr *E) {
  const auto *Captured =
      dyn_cast_or_null<OMPCapturedExprDecl>(variableNamedBy(E));
  return Captured && Captured->hasInit() ? Captured->getInit() : E;
}

void addOperands(Stmt::const_child_range Children, Operand::OperandRole Role,
                 std::vector<Operand> &Into) {
  for (const Stmt *Child : Children) {
    const Expr *Written = asWritten(dyn_cast_or_null<Expr>(Child));
    if (!Written)
      continue;
    const Expr *Root = Written->IgnoreParenImpCasts();
    while (isa<ArraySectionExpr, ArraySubscriptExpr, MemberExpr, UnaryOperator>(
        Root))
      Root = cast<Expr>(*Root->child_begin())->IgnoreParenImpCasts();
    Into.push_back({Role, Written, variableNamedBy(Root),
                    variableNamedBy(Written) != nullptr});
  }
}

Operand::OperandRole roleOf(const OpenACCClause &Clause) {
  if (isa<OpenACCDevicePtrClause>(&Clause))
    return Operand::DeviceAddress;
  if (isa<OpenACCFirstPrivateClause>(&Clause))
    return Operand::FirstPrivate;
  if (isa<OpenACCPrivateClause, OpenACCReductionClause>(&Clause))
    return Operand::Private;
  if (isa<OpenACCCollapseClause>(&Clause))
    return Operand::LoopCount;
  return isa<OpenACCClauseWithVarList>(&Clause) ? Operand::Data
                                                : Operand::Other;
}

Operand::OperandRole roleOf(const OMPClause &Clause) {
  if (isa<OMPIsDevicePtrClause, OMPHasDeviceAddrClause>(&Clause))
    return Operand::DeviceAddress;
  if (isa<OMPFirstprivateClause>(&Clause))
    return Operand::FirstPrivate;
  if (isa<OMPPrivateClause, OMPLastprivateClause, OMPLinearClause,
          OMPReductionClause, OMPInReductionClause, OMPTaskReductionClause,
          OMPCopyprivateClause>(&Clause))
    return Operand::Private;
  if (isa<OMPCollapseClause, OMPOrderedClause>(&Clause))
    return Operand::LoopCount;
  return isa<OMPMapClause, OMPToClause, OMPFromClause>(&Clause)
             ? Operand::Data
             : Operand::Other;
}

Construct::ConstructKind kindOf(OpenACCDirectiveKind Kind) {
  switch (Kind) {
  case OpenACCDirectiveKind::Parallel:
  case OpenACCDirectiveKind::ParallelLoop:
    return Construct::Parallel;
  case OpenACCDirectiveKind::Kernels:
  case OpenACCDirectiveKind::KernelsLoop:
    return Construct::Kernels;
  case OpenACCDirectiveKind::Serial:
  case OpenACCDirectiveKind::SerialLoop:
    return Construct::Serial;
  case OpenACCDirectiveKind::Data:
    return Construct::Data;
  case OpenACCDirectiveKind::Atomic:
    return Construct::Atomic;
  default:
    return Construct::Other;
  }
}

Construct::ConstructKind kindOf(OpenMPDirectiveKind Kind) {
  if (isOpenMPTargetExecutionDirective(Kind))
    return Construct::Target;
  // All teams must reach the same `distribute`, so it starts no region.
  if (isOpenMPParallelDirective(Kind) &&
      !isOpenMPNestingDistributeDirective(Kind))
    return Construct::HostParallel;
  if (isOpenMPLoopTransformationDirective(Kind))
    return Construct::Transformation;
  if (Kind == llvm::omp::OMPD_target_data)
    return Construct::Data;
  if (Kind == llvm::omp::OMPD_sections)
    return Construct::Sections;
  return Kind == llvm::omp::OMPD_atomic ? Construct::Atomic : Construct::Other;
}

unsigned loopsBoundBy(const OpenACCClause &Clause) {
  if (const auto *Tile = dyn_cast<OpenACCTileClause>(&Clause))
    return Tile->getSizeExprs().size();
  const auto *Collapse = dyn_cast<OpenACCCollapseClause>(&Clause);
  const auto *Count =
      Collapse ? dyn_cast<ConstantExpr>(Collapse->getLoopCount()) : nullptr;
  return Count ? Count->getResultAsAPSInt().getLimitedValue(64) : 1;
}

Construct describe(const OpenACCConstructStmt &Directive) {
  Construct Result{.Kind = kindOf(Directive.getDirectiveKind()),
                   .IsOpenACC = true};
  Result.MapsByDefault = Result.Kind == Construct::Kernels;
  auto Has = [&](auto Test) { return llvm::any_of(Directive.clauses(), Test); };
  Result.IsDeferred = Has(llvm::IsaPred<OpenACCAsyncClause, OpenACCWaitClause>);
  // With device_type, a clause holds on some devices only.
  if (Has(llvm::IsaPred<OpenACCAutoClause, OpenACCDeviceTypeClause>))
    Result.Schedule = Construct::Chosen;
  else if (Has(llvm::IsaPred<OpenACCSeqClause>))
    Result.Schedule = Construct::Sequential;
  else if (!Has(llvm::IsaPred<OpenACCIndependentClause>))
    Result.Schedule = Construct::Unstated;
  for (const OpenACCClause *Clause : Directive.clauses())
    addOperands(Clause->children(), roleOf(*Clause), Result.Operands);
  if (isa<OpenACCLoopConstruct, OpenACCCombinedConstruct>(Directive)) {
    Result.Loops = 1;
    for (const OpenACCClause *Clause : Directive.clauses())
      Result.Loops += loopsBoundBy(*Clause) - 1;
  }
  return Result;
}

Construct describe(const OMPExecutableDirective &Directive) {
  Construct Result{.Kind = kindOf(Directive.getDirectiveKind())};
  if (const auto *Loop = dyn_cast<OMPLoopBasedDirective>(&Directive))
    Result.Loops = Loop->getLoopsNumber();
  for (const OMPClause *Clause : Directive.clauses()) {
    if (Clause->isImplicit())
      continue;
    addOperands(Clause->children(), roleOf(*Clause), Result.Operands);
    if (isa<OMPSafelenClause, OMPOrderedClause>(Clause))
      Result.Schedule = Construct::Chosen;
    Result.MapsByDefault |= isa<OMPDefaultmapClause>(Clause);
    Result.IsDeferred |= isa<OMPDependClause, OMPNowaitClause>(Clause);
    if (const auto *Ordered = dyn_cast<OMPOrderedClause>(Clause))
      Result.Loops = std::max<unsigned>(Result.Loops,
                                        Ordered->getLoopNumIterations().size());
    if (const auto *Device = dyn_cast<OMPDeviceClause>(Clause))
      Result.Device = asWritten(Device->getDevice());
    if (const auto *If = dyn_cast<OMPIfClause>(Clause);
        If && (If->getNameModifier() == llvm::omp::OMPD_unknown ||
               If->getNameModifier() == llvm::omp::OMPD_target))
      Result.Condition = asWritten(If->getCondition());
  }
  return Result;
}

} // namespace

std::optional<Construct> constructOf(const Stmt &S) {
  Construct Result;
  if (const auto *OpenACC = dyn_cast<OpenACCConstructStmt>(&S))
    Result = describe(*OpenACC);
  else if (const auto *OpenMP = dyn_cast<OMPExecutableDirective>(&S))
    Result = describe(*OpenMP);
  else
    return std::nullopt;
  Result.Directive = &S;
  if (auto Children = childrenOf(S); !Children.empty())
    Result.Body = Children.front();
  return Result;
}

std::vector<Operand> operandsDeclaredIn(const DeclContext &Scope) {
  std::vector<Operand> Found;
  for (const Decl *Each : Scope.decls())
    if (const auto *Declare = dyn_cast<OpenACCDeclareDecl>(Each))
      for (const OpenACCClause *Clause : Declare->clauses())
        addOperands(Clause->children(), roleOf(*Clause), Found);
  return Found;
}

SmallVector<const Stmt *, 4> childrenOf(const Stmt &S) {
  SmallVector<const Stmt *, 4> Children;
  const auto *Directive = dyn_cast<OMPExecutableDirective>(&S);
  if (!Directive)
    llvm::copy_if(S.children(), std::back_inserter(Children),
                  [](const Stmt *Child) { return Child != nullptr; });
  else if (!Directive->isStandaloneDirective())
    Children.push_back(Directive->getRawStmt());
  return Children;
}

bool contains(const Stmt &S, llvm::function_ref<bool(const Stmt &)> Test) {
  return Test(S) || llvm::any_of(childrenOf(S), [&](const Stmt *Child) {
           return contains(*Child, Test);
         });
}

void forEachIn(const Stmt &S, llvm::function_ref<void(const Stmt &)> Visit) {
  Visit(S);
  for (const Stmt *Child : childrenOf(S))
    forEachIn(*Child, Visit);
}

const VarDecl *variableNamedBy(const Stmt *E) {
  const auto *Value = dyn_cast_or_null<Expr>(E);
  const auto *Name =
      Value ? dyn_cast<DeclRefExpr>(Value->IgnoreParenImpCasts()) : nullptr;
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable ? Variable->getCanonicalDecl() : nullptr;
}

} // namespace hone
