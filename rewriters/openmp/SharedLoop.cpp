#include "openmp/SharedLoop.h"

#include "hone/analyses/Hazards.h"
#include "loops/Team.h"
#include "openmp/Folding.h"
#include "text/Naming.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {

using namespace reuse;

static const LoopTraits *verdictOn(const Unit &U, const Settings &Given,
                                   const Node &Loop) {
  Place Where = U.placeOf(Loop.Core->getBeginLoc());
  const auto *Found = llvm::lower_bound(
      Given.Verdicts, Where,
      [](const LoopTraits &Each, const Place &At) { return Each.Where < At; });
  return Loop.Core->getBeginLoc().isFileID() && Found != Given.Verdicts.end() &&
                 Found->Where == Where
             ? Found
             : nullptr;
}

static Decline explain(const LoopTraits &Serial) {
  if (!Serial.Obstacles.empty()) {
    const Obstacle &First = Serial.Obstacles.front();
    return {First.Code == "unknown-call" || First.Code == "io"
                ? Reason::OpaqueCall
            : First.Code == "synchronisation" ? Reason::Synchronisation
                                              : Reason::UnsupportedRegion,
            First.Where, First.Text};
  }
  if (Serial.Dependences.empty() || !Serial.Provisos.empty())
    return {Reason::UnsupportedRegion, Serial.Where,
            Serial.Notes.empty()
                ? "no one directive suits all its instantiations"
                : Serial.Notes.front()};
  const Dependence &First = Serial.Dependences.front();
  return {Reason::LoopOrder, First.Later.Where,
          "its iterations " + std::string(First.Certain ? "" : "may ") +
              "meet in '" + First.Name + "'"};
}

/// GCC takes the header, and counts as the original does: without a wrap, and
/// without a conversion that changes a value.
static bool isCanonical(const Unit &U, const Node &Loop) {
  const std::optional<Counter> &Counts = Loop.Counts;
  if (!Counts || !Counts->Test || !Counts->step() || Loop.Whole != Loop.Core)
    return false;
  const ASTContext &AST = U.ast();
  const auto &For = cast<ForStmt>(*Loop.Core);
  const VarDecl &Variable = *Counts->Variable;
  QualType Own = Variable.getType(),
           Start = Counts->First->IgnoreImpCasts()->getType();
  bool Rises = *Counts->step() > 0;
  Expr::EvalResult First;
  bool StartsSmall =
      Counts->First->IgnoreImpCasts()->EvaluateAsInt(First, AST) &&
      First.Val.getInt().isNonNegative() &&
      First.Val.getInt().getActiveBits() < 31;
  bool KeepsValues =
      Start->isIntegerType() &&
      AST.getTypeSize(Start) <= AST.getTypeSize(Own) &&
      Start->isUnsignedIntegerType() == Own->isUnsignedIntegerType() &&
      Own->isUnsignedIntegerType() ==
          Counts->Bound->getType()->isUnsignedIntegerType();
  auto IsWrapped = [&](const Stmt &S) {
    return isa<InitListExpr>(S) ||
           (isa<ParenExpr>(S) && variableNamedBy(&S) == &Variable);
  };
  return (KeepsValues || (StartsSmall && Rises)) &&
         Rises == (Counts->Approach == BO_LT || Counts->Approach == BO_LE) &&
         (AST.getTypeSize(Own) == 32 || AST.getTypeSize(Own) == 64) &&
         For.getRParenLoc().isFileID() &&
         llvm::none_of(
             std::array<const Stmt *, 3>{For.getInit(), For.getCond(),
                                         For.getInc()},
             [&](const Stmt *Each) { return contains(*Each, IsWrapped); }) &&
         !Counts->First->HasSideEffects(AST, false) &&
         !Counts->Bound->HasSideEffects(AST, false);
}

OrDecline<SharedLoop> SharedLoop::of(RegionPlanner &Planner,
                                     const NestEditor &Edits, const Node &Loop,
                                     bool IsEager) {
  constexpr double MinWork = 40000, MinAlone = 16, MinForTerm = 60;
  constexpr int64_t MinTrips = 8;
  Unit &U = Planner.U;
  Place Where =
      U.placeOf(U.sources().getExpansionLoc(Loop.Core->getBeginLoc()));
  SharedLoop Result;
  Result.Loop = &Loop;
  Result.Edits = &Edits;
  const LoopTraits *Verdict = Result.Verdict =
      verdictOn(U, Planner.Given, Loop);
  if (!Verdict)
    return Decline{Reason::UnsupportedRegion, Where,
                   "a macro writes this loop, or text of another configuration "
                   "names its function"};
  StringRef Directive = Verdict->isParallel() ? Verdict->Directive
                                              : Verdict->ConditionalDirective;
  if (Directive.empty())
    return explain(*Verdict);
  Result.Trips = isCanonical(U, Loop) ? tripsOf(Edits, Loop) : "";
  if (Result.Trips.empty())
    return Decline{Reason::UnsupportedRegion, Where,
                   "this loop does not count between bounds that are known "
                   "when it starts"};
  if (std::optional<Decline> Refused = Edits.findObstacleIn(Loop))
    return *Refused;
  OrDecline<Clauses> Data =
      clausesOf(Edits, Loop, *Verdict, Directive,
                Planner.Given.Has(Planner.About, ReassociateOption));
  if (auto *Refused = std::get_if<Decline>(&Data))
    return *Refused;
  Result.Data = std::get<Clauses>(Data);

  Result.Work = effortIn(Edits, Loop);
  double Each = Result.Work.usual();
  std::optional<int64_t> Constant = constantTripsOf(U, Loop);
  if (Constant.value_or(MinTrips) < MinTrips)
    Result.collapse(Planner.Given);
  // One pass over memory is worth its text only where something repeats it.
  if (!IsEager &&
      ((Constant ? *Constant * Each < MinWork
                 : Each < MinAlone && !Loop.Enclosing) ||
       (Constant.value_or(MinTrips) < MinTrips && Result.Collapsed == 1) ||
       (!Result.Data.OrderedSums.empty() && Each < MinForTerm)))
    return Decline{Reason::TooLittleWork, Where,
                   "its iterations are too few or too cheap to repay threads"};
  OrDecline<std::vector<std::string>> Unknown = foldingTestsOf(Edits, Loop);
  if (auto *Refused = std::get_if<Decline>(&Unknown))
    return *Refused;
  llvm::append_range(Result.Conditions, std::get<0>(Unknown));
  if (std::optional<Decline> Refused = Result.addProvisos(Planner))
    return *Refused;
  return Result;
}

/// If both loops of a perfect nest are parallel, so are all pairs of
/// iterations.
void SharedLoop::collapse(const Settings &Given) {
  const Node &Body = *Loop->Children.front();
  if (Body.Children.size() != 1 || Body.Children[0]->Kind != Node::Loop)
    return;
  const Node &Inner = *Body.Children[0];
  const LoopTraits *Its = verdictOn(Edits->U, Given, Inner);
  auto IsFixed = [&](const Expr *E) {
    return !contains(*E, [&](const Stmt &S) {
      const VarDecl *Named =
          isa<DeclRefExpr>(S) ? variableNamedBy(&S) : nullptr;
      return Named && Edits->Code.Uses.changesIn(*Named, *Loop->Whole);
    });
  };
  if (Its && Its->isParallel() && !Its->Directive.empty() &&
      Verdict->isParallel() && !Verdict->Calls && !Data.DependsOnOrder &&
      Data.OrderedSums.empty() && Data.OnHeap.empty() &&
      Verdict->FirstPrivate.empty() && Its->FirstPrivate.empty() &&
      Its->LastPrivate.empty() && Its->Inductions.size() == 1 &&
      Its->Reductions == Verdict->Reductions && isCanonical(Edits->U, Inner) &&
      Work.Trips.size() > 0 && Work.Trips.front() == tripsOf(*Edits, Inner) &&
      IsFixed(Inner.Counts->First) && IsFixed(Inner.Counts->Bound)) {
    Collapsed = 2;
    Conditions.push_back("HONE_CAN_SHARE(" + Work.Trips.front() + " * " +
                         Trips + ")");
  }
}

// Whichever two bases a proviso names, they are among the pairs here.
std::optional<Decline> SharedLoop::addProvisos(RegionPlanner &Planner) {
  Body &Code = *Planner.Code;
  const Settled &Model = Code.Model.Code;
  schedule::VariableSet Named = schedule::variablesIn(*Loop->Whole);
  bool NeedsRanges = false;
  for (const Proviso &Each : Verdict->isParallel()
                                 ? ArrayRef<Proviso>()
                                 : ArrayRef(Verdict->Provisos)) {
    if (Each.Kind == Proviso::Differ)
      return Decline{Reason::LoopOrder, Verdict->Where,
                     "its iterations meet where '" + Each.Name +
                         "' repeats an entry"};
    NeedsRanges |= Each.Kind != Proviso::Holds;
    if (Each.Kind != Proviso::Holds)
      continue;
    std::string Test;
    for (const RawToken &Word : tokenise(Each.Name, Comments::Drop)) {
      const auto *Variable = llvm::find_if(Named, [&](const VarDecl *Own) {
        return Own->getNameAsString() == Word.Text;
      });
      bool IsPlain =
          Variable != Named.end() &&
          (*Variable)->getType()->isSignedIntegerType() &&
          Planner.U.ast().getTypeSize((*Variable)->getType()) <= 32 &&
          (*Variable)->hasLocalStorage() && !Code.Uses.isExposed(**Variable) &&
          !Code.Uses.hasNamesake(**Variable) &&
          !Code.Uses.isDeclaredIn(**Variable, *Loop->Whole) &&
          Code.Uses.isFixed(**Variable);
      if (!IsPlain && !llvm::isDigit(Word.Text.front()) &&
          !llvm::is_contained({"+", "-", "*", "<", "<=", ">", ">=", "==", "!="},
                              Word.Text))
        return Decline{Reason::LoopOrder, Verdict->Where,
                       "it is parallel only if " + Each.Name +
                           ", which hone cannot test here"};
      Test += ((Test.empty() ? "" : " ") + Twine(IsPlain ? "(__int128)" : "") +
               Word.Text)
                  .str();
    }
    Conditions.push_back(Test);
  }
  if (!NeedsRanges)
    return std::nullopt;
  if (std::optional<Decline> Hazard = firstHazardIn(Model))
    return Hazard;
  llvm::SetVector<int> Written, Used;
  for (const Settled::Action &Each : Model.Actions) {
    if (Each.Kind != model::Step::Access ||
        !Model.isWithin(Each.Loop, Code.loopOf(*Loop->Core)))
      continue;
    const model::Access &Made = Model.Model.Accesses[Each.Number];
    for (int Buffer : Model.isPrivate(Made.At) ? SmallVector<int, 2>()
                                               : Model.buffersOf(Made.At)) {
      if (!Model.Origins[Buffer].IsFixed)
        return std::get<Decline>(Code.Model.bufferOf(Buffer));
      Used.insert(Buffer);
      if (Made.Writes)
        Written.insert(Buffer);
    }
  }
  for (int First : Written)
    for (int Second : Used) {
      const Base &A = Code.baseFor(First), &B = Code.baseFor(Second);
      if (std::optional<Decline> Refused = Planner.Guard->objectionTo(A, B))
        return Refused;
      Apart.insert({&A, &B});
    }
  return std::nullopt;
}

std::vector<std::string> SharedLoop::tests() const {
  std::vector<std::string> Factors{Trips};
  llvm::append_range(Factors, Work.Trips);
  double Cost = Work.Cost / std::abs(*Loop->Counts->step());
  std::vector<std::string> All{"HONE_REPAYS_THREADS(" +
                                   llvm::itostr(std::llround(Cost) + 1) +
                                   " * " + llvm::join(Factors, " * ") + ")",
                               "HONE_CAN_SHARE(" + Trips + ")"};
  if (!Data.Sizes.empty())
    All.push_back(llvm::join(Data.Sizes, " + ") + " <= HONE_THREAD_STACK");
  llvm::append_range(All, Conditions);
  return All;
}

/// The threads store each sum's terms, and the caller adds them. Gives the
/// statements that free them.
std::string SharedLoop::addInOrder(std::vector<Edit> &Changes,
                                   std::set<std::string> &InScope,
                                   std::vector<std::string> &Before,
                                   std::vector<std::string> &Tests,
                                   std::vector<std::string> &After) const {
  Unit &U = Edits->U;
  const FileText &Text = Edits->Text;
  const Counter &Counts = *Loop->Counts;
  std::string Name = Counts.Variable->getNameAsString(), Frees,
              First = freshName(U, Name + "_first", InScope),
              Count = freshName(U, Name + "_count", InScope),
              Term = freshName(U, "term", InScope);
  Before.push_back(llvm::formatv(
      "const long {0} = (long)({1}),\n           {2} = (long)({3}) - {0}{4};",
      First, Text[*Text.extentOf(Counts.First->getSourceRange())], Count,
      Text[*Text.extentOf(Counts.Bound->getSourceRange())],
      Counts.Approach == BO_LE ? " + 1" : ""));
  for (const BinaryOperator *Update : Data.OrderedSums) {
    std::string Sum = variableNamedBy(Update->getLHS())->getNameAsString(),
                Terms = freshName(U, Sum + "_terms", InScope);
    Extent Value = *Text.extentOf(Update->getRHS()->getSourceRange());
    unsigned Begin = *Text.beginOf(*Update);
    Before.push_back("__typeof__(" + Sum + ") *" + Terms + " = 0;");
    Tests.push_back("HONE_SAME_TYPE(" + Sum + ", " +
                    Update->getLHS()
                        ->getType()
                        .getCanonicalType()
                        .getUnqualifiedType()
                        .getAsString() +
                    ")");
    Tests.push_back("HONE_BORROW(" + Terms + ", " + Count + ")");
    Changes.push_back({Begin, Value.Begin - Begin,
                       Terms + "[" + Name + " - " + First + "] = "});
    After.push_back(llvm::formatv(
        "for (long {0} = 0; {0} < {1}; {0}++)\n{2}{3} += {4}[{0}];", Term,
        Count, Edits->levelIn(*Loop), Sum, Terms));
    Frees += "\nhone_give_back(" + Terms + ");";
  }
  return Frees;
}

Edit SharedLoop::write(std::vector<Edit> &Inner, bool IsTested) const {
  Extent All = Edits->extentOf(*Loop, *Loop);
  std::string Level = Edits->levelIn(*Loop),
              Name = Loop->Counts->Variable->getNameAsString();
  auto Braced = [&](ArrayRef<std::string> Lines) {
    return "{" + indented("\n" + llvm::join(Lines, "\n"), Level) + "\n}";
  };
  std::set<std::string> InScope;
  Team Threads(Edits->Code, *Loop, InScope);
  std::vector<Edit> Changes = Inner;
  llvm::erase_if(Inner, [&](const Edit &Each) {
    return All.Begin <= Each.Offset && Each.Offset < All.End;
  });
  std::vector<std::string> Block{"/* Threads share the loop over " + Name +
                                 ". */"},
      Tests = IsTested ? std::vector<std::string>() : tests(), After;
  std::string Frees = Data.OrderedSums.empty()
                          ? ""
                          : addInOrder(Changes, InScope, Block, Tests, After);
  std::vector<std::string> Firsts; // Of each iteration.
  if (Verdict->Calls)
    Firsts.push_back(
        Threads.turn((Loop->Counts->step() < 0 ? "-(long long)" : "") + Name));
  for (const auto &[Array, Uses] : Data.OnHeap) {
    std::string Copies = freshName(Edits->U, Array + "_copies", InScope),
                Own = freshName(Edits->U, Array + "_own", InScope),
                Both = "(" + Copies + ", " + Array + ")";
    Block.push_back("char *" + Copies + " = 0;");
    Tests.push_back("HONE_BORROW_COPIES" + Both);
    Firsts.push_back("__typeof__(" + Array + ") *const " + Own +
                     " = HONE_OWN_COPY" + Both + ";");
    for (Extent Each : Uses)
      Changes.push_back({Each.Begin, Each.End - Each.Begin, "(*" + Own + ")"});
    Frees += "\nhone_give_back(" + Copies + ");";
  }
  if (!Firsts.empty()) {
    const Node &Body = *Loop->Children.front();
    Extent Own = Edits->extentOf(Body, Body);
    std::string Indent = "\n" + Edits->indentAt(All.Begin),
                Turn = llvm::join(Firsts, Indent + Level);
    if (Edits->Text.all()[Own.Begin] == '{') {
      Changes.insert(Changes.begin(),
                     {Own.Begin + 1, 0, Indent + Level + Turn});
    } else {
      unsigned Head =
          *Edits->Text.offsetOf(cast<ForStmt>(Loop->Core)->getRParenLoc());
      Changes.insert(Changes.begin(),
                     {Head + 1, 0, " {" + Indent + Level + Turn});
      Changes.push_back({Own.End, 0, Indent + "}"});
    }
  }
  std::string Schedule = "schedule(static)";
  std::vector<std::string> Fast;
  if (Work.IsUneven && Collapsed == 1) {
    std::string Piece = freshName(Edits->U, "piece", InScope);
    Fast.push_back("HONE_UNUSED const int " + Piece + " = hone_piece(" + Trips +
                   ");");
    // Under Clang, a thread could go back after the last iteration, and spoil
    // the last values.
    Schedule = "schedule(monotonic: dynamic, " + Piece + ")";
  }
  llvm::append_range(
      Fast, Threads.around(Edits->linesOf(All, Changes),
                           Schedule + (Collapsed > 1 ? " collapse(2)" : "") +
                               Data.Text,
                           "", Level));
  llvm::append_range(Fast, After);
  if (Tests.empty())
    llvm::append_range(Block, Fast);
  else
    Block.push_back("if (" + llvm::join(Tests, " &&\n    ") + ") " +
                    Braced(Fast) + " else " +
                    Braced({Edits->linesOf(All, {})}) + Frees);
  return {All.Begin, All.End - All.Begin,
          indented(Braced(Block), Edits->indentAt(All.Begin))};
}

} // namespace hone
