// Joins the loops of the IR to those of the source.

#include "model/Modeller.h"

#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

namespace hone {

using model::None;

/// About as many as the machine runs in one iteration.
static double instructionsIn(const Loop &L) {
  double Count = 0;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block) {
      bool IsFloat = I.getType()->isFPOrFPVectorTy();
      // Most index arithmetic goes into addresses, or leaves the loop.
      Count += isa<StoreInst, CmpInst, CallBase>(I) ||
                       (isa<BinaryOperator>(I) && IsFloat)
                   ? 1
               : isa<LoadInst, BinaryOperator>(I) ? 0.5
                                                  : 0;
    }
  return Count + 1;
}

int Modeller::loopOf(const BasicBlock &Block) const {
  return LoopNumbers.lookup_or(Code.Loops.getLoopFor(&Block), None);
}

int Modeller::loopOf(const Value &V) const {
  return isa<Instruction>(V) ? loopOf(*cast<Instruction>(V).getParent()) : None;
}

int Modeller::loopDeclaring(const clang::VarDecl *Variable) const {
  int Source = Text.DeclaredIn.lookup_or(Variable, None);
  while (Source != None && !LoopFor.contains(Source))
    Source = Text.Loops[Source].Parent;
  return LoopFor.lookup_or(Source, None);
}

/// A macro gives several loops one position. They match in order, if all have
/// code.
void Modeller::matchLoops() {
  std::map<LineAndColumn, SmallVector<const Loop *, 1>> Compiled;
  for (const Loop *Each : Code.Loops.getLoopsInPreorder()) {
    LoopNumbers[Each] = Result.Loops.size();
    Result.Loops.push_back(
        {.Parent = LoopNumbers.lookup_or(Each->getParentLoop(), None)});
  }
  for (const BasicBlock &Block : *Code.Function.Body)
    if (const Loop *Each = Code.Loops.getLoopFor(&Block);
        Each && Each->getHeader() == &Block && Each->getLoopID())
      if (DebugLoc Start = Each->getStartLoc())
        Compiled[{Start.getLine(), Start.getCol()}].push_back(Each);

  std::map<LineAndColumn, SmallVector<int, 1>> Written;
  auto PositionOf = [&](clang::SourceLocation Loc) {
    clang::PresumedLoc At = U.sources().getPresumedLoc(Loc);
    return At.isValid() ? LineAndColumn(At.getLine(), At.getColumn())
                        : LineAndColumn();
  };
  for (auto [Number, Each] : enumerate(Text.Loops)) {
    clang::SourceLocation Start = Each.Statement->getBeginLoc();
    LineAndColumn Spelled = PositionOf(U.sources().getFileLoc(Start));
    Written[Compiled.contains(Spelled) ? Spelled : PositionOf(Start)].push_back(
        Number);
  }
  for (const auto &[At, Numbers] : Written)
    if (Compiled[At].size() == Numbers.size())
      for (auto [Each, Number] : zip(Compiled[At], Numbers)) {
        SourceOf[Each] = Number;
        LoopFor[Number] = LoopNumbers[Each];
        const clang::Stmt &Statement = *Text.Loops[Number].Statement;
        if (const clang::Expr *Value = startOf(Statement))
          Starts.push_back(
              {PositionOf(Statement.getBeginLoc()),
               PositionOf(
                   U.sources().getExpansionRange(Value->getEndLoc()).getEnd()),
               LoopNumbers[Each]});
      }
}

int Modeller::loopStartedBy(const Instruction &I) const {
  const DILocation *Site = I.getDebugLoc();
  while (Site && Site->getInlinedAt())
    Site = Site->getInlinedAt();
  if (!Site)
    return None;
  LineAndColumn At(Site->getLine(), Site->getColumn());
  auto Found = find_if(Starts, [&](const Start &Each) {
    return Each.First <= At && At <= Each.Last &&
           Result.Loops[Each.Loop].Parent == loopOf(I);
  });
  return Found == Starts.end() ? None : Found->Loop;
}

void Modeller::describeExits(const Loop &Loop, const SourceLoop &Source,
                             model::Loop &Made) {
  SmallVector<BasicBlock *> Exiting;
  Loop.getExitingBlocks(Exiting);
  Made.HasOneExit = Source.HasTest && Exiting.size() == 1;
  if (Made.HasOneExit)
    return;
  if (Exiting.empty()) {
    Made.Source.Obstacles.push_back(
        {"trip-count", Made.Source.Where, "it never ends"});
    return;
  }
  // Clang gives a test's branch the place of the loop, or of a `do` loop's end.
  auto IsTest = [&](const BasicBlock *Each) {
    return Source.HasTest &&
           (Made.TestsFirst
                ? U.placeOf(*Each->getTerminator()) == Made.Source.Where
                : is_contained(successors(Each), Loop.getHeader()));
  };
  BasicBlock **Early = find_if_not(Exiting, IsTest);
  Made.Source.Obstacles.push_back(
      {"early-exit",
       U.placeOf(*(Early == Exiting.end() ? Exiting.back() : *Early)
                      ->getTerminator()),
       "an iteration may leave the loop here"});
}

model::Scalar Modeller::describeScalar(const ScalarUse &Use, const Loop &Loop) {
  model::Scalar Made{.Variable = variableNumber(Use.Variable),
                     .IsExposed = Use.IsExposed,
                     .IsLiveAfter = Use.IsLiveAfter,
                     .IsAlwaysWritten = Use.IsAlwaysWritten,
                     .IsAlwaysRead = Use.IsAlwaysRead,
                     .Write = U.placeOf(Use.Write),
                     .Read = U.placeOf(Use.Read)};
  const auto *Phi = dyn_cast_or_null<PHINode>(Use.AtHeader);
  if (!Phi || Phi->getParent() != Loop.getHeader() ||
      !Phi->getType()->isIntOrPtrTy())
    return Made;
  Known.identityOf(*Phi);
  Known.finish();
  Made.Step = Known.stepOf(*Phi);
  clang::QualType Pointee = Use.Variable
                                ? Use.Variable->getType()->getPointeeType()
                                : clang::QualType();
  if (!Pointee.isNull() && Pointee->isObjectType() &&
      !Pointee->isIncompleteType())
    Made.Unit = Pointee->isConstantSizeType()
                    ? U.ast().getTypeSizeInChars(Pointee).getQuantity()
                    : 0;
  else if (Phi->getType()->isPointerTy() || // An iterator.
           (Use.Variable && Use.Variable->getType()->isEnumeralType()))
    Made.Unit = 0;
  return Made;
}

void Modeller::describeLoop(const Loop &Loop) {
  model::Loop &Made = Result.Loops[LoopNumbers[&Loop]];
  Made.Continues = guardOfEdge(*Loop.getLoopLatch(), *Loop.getHeader());
  if (Code.IsExcerpt) {
    Made.HasOneExit = Loop.getExitingBlock() != nullptr;
    Made.Cost = Loop.isInnermost() ? instructionsIn(Loop) : 0;
  }
  if (!SourceOf.contains(&Loop))
    return;
  int Number = SourceOf[&Loop];
  const SourceLoop &Source = Text.Loops[Number];
  Made.Source = traitsOf(U, *Code.Function.Source, Text, Number);
  Made.TestsFirst = !isa<clang::DoStmt>(Source.Statement);
  describeExits(Loop, Source, Made);

  OpenMPForm Form = openMPFormOf(*Source.Statement, *Code.Function.Source);
  // A range-based loop has no counter that its body could change.
  bool IsSteady = !Form.Counter;
  for (const ScalarUse &Use : Code.Scalars.at(&Loop)) {
    // One that the body declares may still be read before it is written, but
    // then it has no value.
    if (Use.Variable && Text.isInside(Use.Variable, Number))
      continue;
    Made.Scalars.push_back(describeScalar(Use, Loop));
    if (Use.Variable && !Use.Variable->isImplicit() && Form.Refusal.empty() &&
        !isCopyable(Use.Variable->getType(), U.ast()))
      Form.Refusal = "OpenMP cannot make a plain copy of '" +
                     Use.Variable->getNameAsString() + "'";
    if (Form.Counter && Use.Variable == Form.Counter->getCanonicalDecl()) {
      Made.Counter = Made.Scalars.back().Variable;
      IsSteady = Use.Writes == 1;
    }
  }
  Made.Refusal = IsSteady || !Form.Refusal.empty()
                     ? Form.Refusal
                     : "OpenMP takes it only if its body leaves the counter "
                       "alone";
  Made.Caveats = std::move(Form.Caveats);
  SmallVector<const clang::Stmt *, 3> Header{startOf(*Source.Statement)};
  if (const auto *For = dyn_cast<clang::ForStmt>(Source.Statement))
    Header = {For->getInit(), For->getCond(), For->getInc()};
  for (const clang::Stmt *Part : Header)
    for (const clang::VarDecl *Each : variablesIn(Part))
      Made.InHeader.push_back(variableNumber(Each));

  auto OnlyReads = [&](const clang::FunctionDecl &Callee) {
    return Code.Callees->onlyReads(Callee);
  };
  for (auto &[Variable, Found] :
       updatesIn(*Source.Statement, U.ast(), OnlyReads)) {
    model::Update &Update = Found.Model;
    Update.As.Name = Text.nameOf(*Variable);
    // A parameter that has moved no longer points to the array it declares.
    if (Text.isInside(Variable, Number) || Update.As.Name.empty() ||
        (Update.SectionSize && Text.Assigned.contains(Variable)))
      continue;
    Update.Variable = variableNumber(Variable);
    if (Update.Hazard.empty() && !startsWith(Found.Needs, *Variable, Loop))
      Update.Hazard = hazardWithout(Found.Needs, *Variable);
    Made.Updates.push_back(Update);
  }
}

} // namespace hone
