#include "reuse/Builder.h"

#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace hone::reuse {

/// Whether \p Variable comes and goes without running any code.
static bool isInert(const VarDecl &Variable) {
  // In C, `const int n = 4; float a[n];` has a variable length.
  const ASTContext &AST = Variable.getASTContext();
  const VariableArrayType *Array =
      AST.getAsVariableArrayType(Variable.getType());
  bool IsFolded =
      Array && Array->getSizeExpr() && Array->getSizeExpr()->isEvaluatable(AST);
  return !(IsFolded ? Array->getElementType() : Variable.getType())
              ->isVariablyModifiedType() &&
         !Variable.getType().isDestructedType() &&
         !Variable.hasAttr<CleanupAttr>() && !isa<DecompositionDecl>(Variable);
}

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
          Result.Privatised.insert(Each.Variable);
  });
  // Nothing can be put around a directive that is the region.
  addBlock(Result.Whole).TakesStatements = !constructOf(Result.Whole);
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
  Decline Made{Why, U.placeOf(At.getBeginLoc()), Text.str()};
  // These order only the threads of the region, whose stores are all in sight.
  if (constructOf(At) &&
      !isa<OMPBarrierDirective, OMPSingleDirective, OMPMasterDirective,
           OMPMaskedDirective, OMPSectionsDirective, OMPSectionDirective>(At))
    Result.Synchronises = Made;
  if (!Current->Fence)
    Current->Fence = Made;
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

/// A definition holds to the end of its block if nothing there changes the
/// variable again.
void Builder::define(const VarDecl &Variable, const Expr &Value) {
  const Stmt &Block = *Current->Core;
  QualType Type = Variable.getType();
  bool IsReference = Type->isReferenceType();
  if (!Variable.hasLocalStorage() || !Current->TakesStatements ||
      (!IsReference &&
       (Uses.isExposed(Variable) || Uses.changesIn(Variable, Block) != 1)))
    return;
  if (!isRepeatable(Value) ||
      !(IsReference || Type->isPointerType() || Type->isIntegerType()))
    return;
  // One declaration may define several, each from the one before.
  forEachIn(Value, [&](const Stmt &S) {
    if (isa<DeclRefExpr>(S))
      definitionAt(cast<Expr>(S));
  });
  Definition Made{&Value};

  if (!Type->isIntegerType())
    Made.Target = IsReference ? addressOf(Value) : targetOf(Value);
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
    fence(Reason::UnsupportedRegion, Core,
          "hone does not follow a range-based loop");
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
  } else {
    AddHeader(cast<SwitchStmt>(Core));
    llvm::SaveAndRestore Outer(DefinedAtSwitch, Defined);
    addBlock(*cast<SwitchStmt>(Core).getBody());
  }
  close();
}

void Builder::addConstruct(const Stmt &Whole, const Construct &Directive) {
  for (const Operand &Each : Directive.Operands)
    if (Each.Written->HasSideEffects(AST, false) ||
        contains(*Each.Written, [](const Stmt &Part) {
          return isa<CallExpr>(Part) &&
                 !cast<CallExpr>(Part).getBuiltinCallee() &&
                 !extremeTakenBy(Part);
        }))
      Result.Synchronises = {Reason::OpaqueCall,
                             U.placeOf(Each.Written->getBeginLoc()),
                             "this clause may change any memory"};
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

Body::Body(Region &Model) : Model(Model) { Builder(*this).run(); }

int Body::loopOf(const Stmt &Loop) const {
  const model::Anchor *Inside = Model.Code.anchorAt(Loop, Anchors::Body),
                      *Before = Model.Code.anchorAt(Loop);
  return Inside && (!Before || Before->At.Loop != Inside->At.Loop)
             ? Inside->At.Loop
             : model::None;
}

ArrayRef<int> Body::loopsIn(const Stmt &S) const {
  auto [Known, IsNew] = Loops.try_emplace(&S);
  if (!IsNew || isa<Expr>(S))
    return Known->second;
  if (isLoop(S) && loopOf(S) != model::None)
    return Known->second = {loopOf(S)};
  for (const Stmt *Child : childrenOf(S))
    llvm::append_range(Known->second, loopsIn(*Child));
  return Known->second;
}

bool Body::variesIn(const Polynomial &P, const Stmt &S) const {
  return !P.isExact() || llvm::any_of(loopsIn(S), [&](int Loop) {
    return Model.Code.variesIn(P, Loop);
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
  // A call's arguments can fill a screen.
  constexpr size_t MaxLength = 50;
  if (size_t Open = Text.find('('); isa<CallExpr>(E) &&
                                    Text.size() > MaxLength &&
                                    Open != std::string::npos && Open > 0)
    Text = Text.substr(0, Open) + "(...)";
  return "'" + Text + "'";
}

} // namespace hone::reuse
