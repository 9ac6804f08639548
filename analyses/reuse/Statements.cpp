#include "reuse/Builder.h"

#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace hone::reuse {

static bool asksToVectorise(const Stmt &Loop) {
  const auto *Hinted = dyn_cast<AttributedStmt>(&Loop);
  return Hinted && llvm::any_of(Hinted->getAttrs(), [](const Attr *Each) {
           const auto *Hint = dyn_cast<LoopHintAttr>(Each);
           return Hint && Hint->getState() != LoopHintAttr::Disable &&
                  llvm::is_contained(
                      {LoopHintAttr::Vectorize, LoopHintAttr::VectorizeWidth,
                       LoopHintAttr::Interleave, LoopHintAttr::InterleaveCount,
                       LoopHintAttr::VectorizePredicate},
                      Hint->getOption());
         });
}

void Builder::run() {
  forEachIn(Result.Whole, [&](const Stmt &S) {
    if (const auto *E = dyn_cast<Expr>(&S))
      Result.UsesFloatingPoint |= E->getType()->hasFloatingRepresentation();
    if (std::optional<Construct> Directive = constructOf(S))
      for (const Operand &Each : Directive->Operands)
        if (Each.Variable &&
            (Each.Role == Operand::Private ||
             (Each.Role == Operand::FirstPrivate &&
              !(Each.IsWhole && Each.Variable->getType()->isPointerType()))))
          Privatised.insert(Each.Variable);
  });
  // Nothing can be put around a directive that is the region.
  addBlock(Result.Whole).TakesStatements = isa<CompoundStmt>(Result.Whole);
}

Node &Builder::open(Node::NodeKind Kind, const Stmt &Whole, const Stmt &Core) {
  Node &Made = Result.Nodes.emplace_back(Kind, &Whole, &Core, Current);
  Made.FirstReference = Result.References.size();
  if (Current) {
    Current->Children.push_back(&Made);
    Made.Enclosing = Current->Kind == Node::Loop ? Current : Current->Enclosing;
  }
  return *(Current = &Made);
}

void Builder::close() {
  Node &Done = *std::exchange(Current, Current->Parent);
  Done.EndReference = Result.References.size();
  if (!Current)
    return;
  Current->HoldsParallelLoop |= Done.HoldsParallelLoop;
  if (!Current->Fence)
    Current->Fence = Done.Fence;
}

void Builder::fence(Reason Why, const Stmt &At, const Twine &Text) {
  // These order only the threads of the region, whose stores are all in sight.
  Result.MayWriteAnywhere |=
      !isa<OMPBarrierDirective, OMPSingleDirective, OMPMasterDirective,
           OMPMaskedDirective, OMPSectionsDirective, OMPSectionDirective>(At);
  if (!Current->Fence)
    Current->Fence = {Why, U.placeOf(At.getBeginLoc()), Text.str()};
}

Node &Builder::addBlock(const Stmt &S) {
  Node &Made = open(Node::Block, S, S);
  Made.TakesStatements = !LoopsToBind && !Sealed;
  Made.IsBraced = isa<CompoundStmt>(S);
  const auto Outside = Defined;
  if (!Made.IsBraced)
    addStatement(S, S);
  else
    for (const Stmt *Each : S.children())
      addStatement(*Each, *Each);
  std::erase_if(
      Defined, [&](const auto &Each) { return !Outside.contains(Each.first); });
  close();
  return Made;
}

void Builder::addStatement(const Stmt &Whole, const Stmt &Core) {
  if (const auto *Attributed = dyn_cast<AttributedStmt>(&Core))
    return addStatement(Whole, *Attributed->getSubStmt());
  if (const auto *Case = dyn_cast<SwitchCase>(&Core)) {
    // A jump to it would pass over declarations and definitions.
    for (Node *At = Current; At && At->Kind != Node::Switch; At = At->Parent) {
      At->TakesStatements = false;
      At->Counts.reset();
    }
    Defined = DefinedAtSwitch;
    return addStatement(Whole, *Case->getSubStmt());
  }
  if (std::optional<Construct> Directive = constructOf(Core))
    return addConstruct(Whole, *Directive);
  if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(Core))
    return addLoop(Whole, Core);
  if (isa<IfStmt, SwitchStmt>(Core))
    return addBranch(Whole, Core);
  if (isa<CompoundStmt>(Core)) {
    addBlock(Core).Whole = &Whole;
    return;
  }

  open(Node::Simple, Whole, Core);
  addSimple(&Core);
  close();
  if (const auto *Declarations = dyn_cast<DeclStmt>(&Core))
    for (const Decl *Each : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each);
          Variable && Variable->hasInit())
        define(*Variable, *Variable->getInit());
  if (const auto *Set = dyn_cast<BinaryOperator>(&Core);
      Set && Set->getOpcode() == BO_Assign)
    if (const VarDecl *Variable = variableNamedBy(Set->getLHS());
        Variable && !Variable->getType()->isReferenceType())
      define(*Variable, *Set->getRHS());
}

void Builder::addSimple(const Stmt *S) {
  if (!S || isa<NullStmt>(S))
    return;
  if (const auto *E = dyn_cast<Expr>(S))
    return evaluate(*E);
  if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *Each : Declarations->decls())
      addDeclaration(*Each);
    return;
  }
  if (isa<BreakStmt, ContinueStmt, ReturnStmt>(S))
    return addJump(*S);
  fence(Reason::OpaqueCall, *S, "hone does not follow this statement");
}

void Builder::addDeclaration(const Decl &D) {
  const auto *Variable = dyn_cast<VarDecl>(&D);
  if (!Variable || !isInert(*Variable))
    return fence(Reason::OpaqueCall, *Current->Core,
                 "hone does not follow this declaration");
  if (!Variable->hasInit())
    return;
  evaluate(*Variable->getInit());
  Result.Assignments.push_back({Variable, Current, false, IsConditional});
}

void Builder::addJump(const Stmt &Jump) {
  for (const Stmt *Value : childrenOf(Jump))
    addSimple(Value);
  auto IsTarget = [&](const Node &N) {
    return !isa<ReturnStmt>(Jump) &&
           (N.Kind == Node::Loop ||
            (N.Kind == Node::Switch && isa<BreakStmt>(Jump)));
  };
  Node *At = Current;
  for (; At && !IsTarget(*At); At = At->Parent) {
    At->JumpsOut = true;
    At->IsBrokenOff |= At->Kind == Node::Loop;
  }
  if (At)
    (isa<BreakStmt>(Jump) ? At->IsBrokenOff : At->IsContinued) = true;
}

// Without synchronisation in between, another thread's change would be a race.
bool Builder::mayChange(const Polynomial &P, const Stmt &S) const {
  auto IsChangedElsewhere = [&](const Atom &Each) {
    const VarDecl *Variable = Each.variable();
    return Variable && Uses.changesIn(*Variable, Result.Whole) &&
           !Uses.isFixed(*Variable) && !Uses.isOnlyCounter(*Variable);
  };
  auto MaySynchronise = [&](const Stmt &Part) {
    if (const auto *Call = dyn_cast<CallExpr>(&Part))
      return !isSelfContained(U, *Call);
    if (const auto *E = dyn_cast<Expr>(&Part))
      return isa<AtomicExpr, CXXConstructExpr>(E) ||
             E->getType()->isAtomicType() || E->getType().isVolatileQualified();
    std::optional<Construct> Directive = constructOf(Part);
    return isa<AsmStmt>(Part) ||
           (Directive && Directive->Schedule != Construct::Sequential);
  };
  return Result.variesIn(P, S) ||
         (Values.anyIn(P, IsChangedElsewhere) && contains(S, MaySynchronise));
}

/// A definition holds to the end of its block if nothing there changes the
/// variable again, or what its value depends on.
void Builder::define(const VarDecl &Variable, const Expr &Value) {
  const Stmt &Block = *Current->Core;
  QualType Type = Variable.getType();
  bool IsReference = Type->isReferenceType();
  if (!Variable.hasLocalStorage() || !Current->TakesStatements ||
      (!IsReference &&
       (Uses.isExposed(Variable) || Uses.changesIn(Variable, Block) != 1)))
    return;
  unsigned Before = Unknowns;
  Definition Made{&Value};
  if (IsReference)
    Made.Target = addressOf(Value);
  else if (Type->isPointerType())
    Made.Target = targetOf(Value);
  else if (Type->isIntegerType())
    Made.Number = valueOf(Value);
  else
    return;
  if (Unknowns != Before || mayChange(Made.Number, Block) ||
      (!Type->isIntegerType() && Result.variesIn(Made.Target, Block)) ||
      llvm::any_of(Made.Target.Path, [&](const Step &Each) {
        return mayChange(Each.Index, Block);
      }))
    return;
  // Programs use the address of a first row to run through all the rows.
  ArrayRef<Step> Path = Made.Target.Path;
  if (Type->isPointerType() && Path.size() > 1 &&
      llvm::all_of(Path.drop_back(), [](const Step &Each) {
        return !Each.Member && Each.Index == 0;
      }))
    return;
  Defined.insert_or_assign(&Variable, std::move(Made));
}

void Builder::addLoop(const Stmt &Whole, const Stmt &Core) {
  Node &Made = open(Node::Loop, Whole, Core);
  llvm::SaveAndRestore Remaining(LoopsToBind);
  if (LoopsToBind) {
    --LoopsToBind;
    Made.Binder = Binder;
    Made.HoldsParallelLoop = !Made.isSequential();
  }
  // Any edit could let the vectoriser succeed where it did not.
  bool MayReorder = Result.UsesFloatingPoint && asksToVectorise(Whole);
  llvm::SaveAndRestore Closed(Sealed, Sealed + MayReorder);
  if (MayReorder)
    fence(Reason::UnsupportedRegion, Core,
          "a hint lets Clang reorder this loop's sums");
  const auto *For = dyn_cast<ForStmt>(&Core);
  if (For) {
    addSimple(For->getInit());
    Made.Counts = counterOf(*For);
  }
  llvm::SaveAndRestore<const Node *> Inside(Repeater, &Made);
  if (For) {
    addSimple(For->getConditionVariableDeclStmt());
    addSimple(For->getCond());
    addBlock(*For->getBody());
    evaluateMaybe(For->getInc());
  } else if (const auto *While = dyn_cast<WhileStmt>(&Core)) {
    addSimple(While->getConditionVariableDeclStmt());
    addSimple(While->getCond());
    addBlock(*While->getBody());
  } else if (const auto *Do = dyn_cast<DoStmt>(&Core)) {
    addBlock(*Do->getBody());
    evaluateMaybe(Do->getCond());
  } else {
    fence(Reason::OpaqueCall, Core, "hone does not follow a range's iterators");
    addBlock(*cast<CXXForRangeStmt>(Core).getBody());
  }
  close();
}

void Builder::addBranch(const Stmt &Whole, const Stmt &Core) {
  open(isa<IfStmt>(Core) ? Node::If : Node::Switch, Whole, Core);
  auto AddHeader = [&](const auto &Branch) {
    addSimple(Branch.getInit());
    addSimple(Branch.getConditionVariableDeclStmt());
    addSimple(Branch.getCond());
  };
  if (const auto *If = dyn_cast<IfStmt>(&Core)) {
    if (If->isConstexpr() || If->isConsteval())
      fence(Reason::OpaqueCall, Core, "hone does not follow 'if constexpr'");
    AddHeader(*If);
    for (const Stmt *Arm : {If->getThen(), If->getElse()})
      if (Arm)
        addBlock(*Arm);
    // A `case` in an arm is reached without the test.
    if (If->getCond() && !contains(Core, llvm::IsaPred<SwitchCase>))
      for (Node *Arm : Current->Children)
        addFacts(*If->getCond(), Arm == Current->Children.front(), *Arm);
  } else {
    AddHeader(cast<SwitchStmt>(Core));
    llvm::SaveAndRestore Outer(DefinedAtSwitch, Defined);
    addBlock(*cast<SwitchStmt>(Core).getBody());
  }
  close();
}

void Builder::addConstruct(const Stmt &Whole, const Construct &Directive) {
  for (const Operand &Each : Directive.Operands)
    Result.MayWriteAnywhere |=
        Each.Written->HasSideEffects(AST, false) ||
        contains(*Each.Written, [&](const Stmt &Part) {
          return isa<CallExpr>(Part) &&
                 !isSelfContained(U, cast<CallExpr>(Part));
        });
  llvm::SaveAndRestore Bound(Binder, std::optional(Directive));
  llvm::SaveAndRestore Count(LoopsToBind, Directive.Loops);
  if (Directive.Loops && Directive.Schedule == Construct::Sequential &&
      &Whole != &Result.Whole &&
      llvm::none_of(Directive.Operands, [](const Operand &Each) {
        return Each.Role == Operand::Private && !Each.IsWhole;
      }))
    return addStatement(Whole, *Directive.Body);

  // GCC takes just one statement on each side of it.
  if (isa<OMPScanDirective>(Directive.Directive))
    Current->TakesStatements = false;
  Node &Made = open(Node::Directive, Whole, *Directive.Directive);
  if (Directive.Loops || Directive.Kind <= Construct::HostParallel ||
      isa<OMPTeamsDirective>(Directive.Directive))
    Made.HoldsParallelLoop = true;
  else
    fence(Reason::Synchronisation, *Directive.Directive,
          "other threads may access the element at this directive");
  llvm::SaveAndRestore Atomics(Sealed,
                               Sealed + (Directive.Kind == Construct::Atomic));
  if (Directive.Body) {
    Node &Inner = addBlock(*Directive.Body);
    // Only sections may stand in the one, and a loop nest of its own is a
    // kernel of its own in the other.
    if (Directive.Kind == Construct::Kernels ||
        Directive.Kind == Construct::Sections ||
        isa<OMPParallelSectionsDirective>(Directive.Directive))
      Inner.TakesStatements = false;
  }
  close();
}

bool Body::variesIn(const Polynomial &P, const Stmt &S) const {
  return !P.isExact() || Values.anyIn(P, [&](const Atom &Each) {
    return Each.Kind == Atom::Unknown ||
           (Each.variable() && Uses.changesIn(*Each.variable(), S));
  });
}

bool Body::variesIn(const Address &A, const Stmt &S) const {
  return !A.From || !A.IsExact || llvm::any_of(A.Path, [&](const Step &Each) {
    return variesIn(Each.Index, S);
  });
}

Address Body::shifted(Address A, const Counter &Loop, int64_t Iterations) {
  Polynomial Later = Polynomial::term({Loop.Id}) + *Loop.Stride * Iterations;
  for (Step &Each : A.Path) {
    Each.Index = Values.replace(Each.Index, Loop.Id, Later);
    A.IsExact &= Each.Index.isExact();
  }
  return A;
}

std::unique_ptr<Body> modelBody(const Unit &U, const Usage &Uses,
                                const NamedConstants &Constants,
                                const Stmt &Whole, Trust Given) {
  auto Result = std::make_unique<Body>(Uses, Whole);
  Builder(U, Constants, Given, *Result).run();
  if (Result->MayWriteAnywhere && !Result->Trusted.empty())
    return modelBody(U, Uses, Constants, Whole, Trust::Nothing);
  return Result;
}

std::string quoted(const Unit &U, const Expr &E) {
  std::string Text =
      Lexer::getSourceText(CharSourceRange::getTokenRange(E.getSourceRange()),
                           U.sources(), U.ast().getLangOpts())
          .str();
  if (Text.empty() || StringRef(Text).contains('\n')) {
    Text.clear();
    llvm::raw_string_ostream OS(Text);
    E.printPretty(OS, nullptr, U.ast().getPrintingPolicy());
  }
  return "'" + Text + "'";
}

} // namespace hone::reuse
