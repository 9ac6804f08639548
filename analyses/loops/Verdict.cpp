#include "loops/Verdict.h"

#include "loops/Memory.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone {

using model::Base;
using model::Condition;
using model::Event;

namespace {

class Judge {
public:
  Judge(Liveness &Lives, Studied &In, const Scope &Loop)
      : Lives(Lives), In(In), Loop(Loop), Traits(Loop.Loop->Source) {}

  LoopTraits run(bool IsDevice) {
    addObstacles();
    for (const model::Scalar &Each : Loop.Loop->Scalars)
      addScalar(Each);
    addMemoryTraits(Lives, In, Loop, Traits);
    for (const model::Update &Each : Loop.Loop->Updates)
      if (!Each.Hazard.empty() && is_contained(Traits.Reductions, Each.As))
        Traits.Obstacles.push_back({"reduction", Traits.Where, Each.Hazard});

    for (std::vector<std::string> *Names :
         {&Traits.Private, &Traits.FirstPrivate, &Traits.LastPrivate,
          &Traits.ThreadPrivate})
      sort(*Names);
    stable_sort(
        Traits.Dependences, [](const Dependence &A, const Dependence &B) {
          return std::pair(!A.Certain, A.Kind) < std::pair(!B.Certain, B.Kind);
        });
    if (!Traits.isParallel())
      Traits.Notes.clear();
    else if (!IsDevice)
      addDirective();
    if (Traits.isParallel() && Loop.Events.contains(Event::SetsErrno))
      Traits.Notes.push_back("this assumes that nothing reads errno after '" +
                             Loop.Events.at(Event::SetsErrno)->Name + "'");
    return std::move(Traits);
  }

private:
  bool isCounted(int Number) {
    Condition Test = In.Known.conditionOf(Number, Loop);
    return In.Known.isRegular(Test.Value, Loop, /*Affinely=*/false) &&
           (Test.Left == model::None || isCounted(Test.Left)) &&
           (Test.Right == model::None || isCounted(Test.Right));
  }

  void addObstacles() {
    if (Loop.Loop->HasOneExit && !isCounted(Loop.Loop->Continues))
      Traits.Obstacles.push_back(
          {"trip-count", Traits.Where,
           "the number of its iterations is not known on entry"});
    if (const model::Call *Call = Loop.UnknownCall)
      Traits.Obstacles.push_back(
          {"unknown-call", Call->Where,
           "nothing is known about what '" + Call->Name + "' does"});
    for (auto [Kind, Each] : Loop.Events) {
      if (Kind == Event::InputOutput)
        Traits.Obstacles.push_back(
            {"io", Each->Where,
             "'" + Each->Name + "' does input or output, or reads a clock"});
      else if (Kind == Event::Leaves)
        Traits.Obstacles.push_back({"early-exit", Each->Where,
                                    "'" + Each->Name + "' does not return"});
      else if (Kind == Event::Synchronises || Kind == Event::Barrier)
        Traits.Obstacles.push_back(
            {"synchronisation", Each->Where,
             "'" + Each->Name + "' synchronises threads"});
      else if (Kind == Event::PerThread)
        Traits.Obstacles.push_back(
            {"synchronisation", Each->Where,
             "'" + Each->Name + "' differs from thread to thread"});
      else if (Kind == Event::Library)
        Traits.Obstacles.push_back(
            {"unknown-call", Each->Where,
             "the program replaces the library's '" + Each->Name + "'"});
    }
  }

  void addScalar(const model::Scalar &Each) {
    const std::string &Name = Loop.Model->Variables[Each.Variable].Name;
    auto Update = find_if(Loop.Loop->Updates, [&](const model::Update &Other) {
      return Other.Variable == Each.Variable;
    });
    bool IsReduction = Each.IsExposed && Update != Loop.Loop->Updates.end();
    if (IsReduction)
      Traits.Reductions.push_back(Update->As);

    if (Polynomial Step = Each.Step ? In.Known.valueOf(*Each.Step, Loop) : 0;
        Each.Step && !In.Known.varies(Step, Loop)) {
      std::optional<int64_t> Number = Step.asNumber();
      Number = Number && Each.Unit && *Number % Each.Unit == 0
                   ? std::optional(*Number / Each.Unit)
                   : std::nullopt;
      if (!Name.empty())
        Traits.Inductions.push_back({Name, Number});
      if (Each.Variable == Loop.Loop->Counter) {
        HasCounter = true;
        if (Each.IsLiveAfter)
          KeptCounter = Name;
      } else if (!IsReduction && !Name.empty()) {
        Linear.push_back({Name, Number});
      }
      return;
    }
    if (IsReduction)
      return;
    if (!Each.IsExposed && (!Each.IsLiveAfter || Each.IsAlwaysWritten)) {
      if (!Name.empty())
        (Each.IsLiveAfter ? Traits.LastPrivate : Traits.Private)
            .push_back(Name);
      return;
    }
    std::string Shown = Name.empty() ? "a temporary" : Name;
    Dependence::Access Write{Each.Write, Shown}, Read{Each.Read, Shown};
    if (Each.IsExposed)
      Traits.Dependences.push_back({Shown, Dependence::Flow, 1,
                                    Each.IsAlwaysWritten && Each.IsAlwaysRead,
                                    Write, Read});
    else
      Traits.Dependences.push_back(
          {Shown, Dependence::Output, 1, false, Write, Write});
  }

  bool isInHeader(StringRef Name) const {
    return any_of(Loop.Loop->InHeader, [&](int Each) {
      return Loop.Model->Variables[Each].Name == Name;
    });
  }

  bool mayNotRun() {
    Sets::Budget Limit(In.Isl, Sets::Budget::Small);
    Polynomial Iteration = Polynomial::term({In.Known.iterationOf(Loop)});
    return !isEmpty(In.Isl.typed(
        In.Isl.reachOf(*Loop.Parent, Loop.Guard)
            .intersect(In.Isl.notNegative(Iteration))
            .intersect(In.Isl.notNegative(-Iteration))
            .intersect(In.Isl.conditionOf(Loop.Loop->Continues, Loop, false))));
  }

  /// Whether \p T, just before the loop, may be repeated while that runs.
  bool isRepeatable(const Touch &T) {
    bool IsTemporary =
        all_of(T.From->Sources, [&](const NestOrigin::Source &Each) {
          Base::BaseKind Kind = In.Tree.Facts.Aims.kindOf(Each.From);
          return Each.Frame == Loop.Frame
                     ? Kind == Base::Local && T.From->Name.empty()
                     : Kind == Base::Local || Kind == Base::Allocation;
        });
    return IsTemporary || (In.Tree.isInert(*T.From) && !T.IsShared) ||
           (!T.Writes && !In.Tree.mayWrite(Loop, T));
  }

  bool isRepeatable(const model::Step &Made) {
    auto SetsErrno = [](Event::EventKind Kind) {
      return Kind == Event::SetsErrno;
    };
    if (Made.Kind == model::Step::Event)
      return SetsErrno(Loop.Model->Events[Made.Number].Kind) ||
             !In.Tree.Facts.Program.happens(Loop.Model->Events[Made.Number]);
    if (Made.Kind == model::Step::Access)
      return isRepeatable(In.Tree.touchFor(*Loop.Frame, Made.Number));
    bool IsKnown = false;
    for (const Scope &Call : In.Tree.scopes()) {
      if (Call.Call != &Loop.Model->Calls[Made.Number])
        continue;
      IsKnown = true;
      if (Call.UnknownCall ||
          !all_of(make_first_range(Call.Events), SetsErrno) ||
          !all_of(In.Tree.touchesIn(Call),
                  [&](const Touch &Each) { return isRepeatable(Each); }))
        return false;
    }
    return IsKnown;
  }

  /// Why no directive will do, or "".
  std::string refusal() {
    if (!Loop.Loop->Refusal.empty())
      return Loop.Loop->Refusal;
    if ((Loop.Loop->Counter != model::None && !HasCounter) ||
        !all_of(Linear, std::mem_fn(&Induction::Step)))
      return "OpenMP takes it only if its inductions are integers or pointers "
             "with constant steps";
    if (!all_of(Loop.Loop->Start,
                [&](const model::Step &Each) { return isRepeatable(Each); }))
      return model::RepeatedStart.str();
    for (const Induction &Each : Linear)
      if (isInHeader(Each.Name))
        return "OpenMP takes it only if '" + Each.Name +
               "', which its header names, does not change";
    if (!KeptCounter.empty() && mayNotRun())
      return "'" + KeptCounter +
             "' is used after it, and OpenMP would not set that if there is no "
             "iteration";
    return "";
  }

  void addDirective() {
    if (std::string Why = refusal(); !Why.empty()) {
      Traits.Notes.push_back(std::move(Why));
      return;
    }
    std::vector<std::string> Private, FirstPrivate = Traits.FirstPrivate,
                                      LastPrivate = Traits.LastPrivate;
    // OpenMP does not say whether the header sees the copy or the original, and
    // GCC copies back even if there is no iteration.
    for (const std::string &Name : LastPrivate)
      if (!is_contained(FirstPrivate, Name) &&
          (isInHeader(Name) || mayNotRun()))
        FirstPrivate.push_back(Name);
    for (const std::string &Name : Traits.Private)
      if (!is_contained(Traits.ThreadPrivate, Name))
        (isInHeader(Name) ? FirstPrivate : Private).push_back(Name);
    if (!KeptCounter.empty())
      LastPrivate.push_back(KeptCounter);

    Traits.Directive = "#pragma omp parallel for";
    auto Add = [&](StringRef Clause, ArrayRef<std::string> Names) {
      if (!Names.empty())
        Traits.Directive +=
            (" " + Clause + "(" + join(Names, ", ") + ")").str();
    };
    Add("private", Private);
    Add("firstprivate", FirstPrivate);
    Add("lastprivate", LastPrivate);
    for (const Reduction &Each : Traits.Reductions)
      Add("reduction", Each.Operator +
                           (Each.Name.starts_with(':') ? ": " : ":") +
                           Each.Name + Each.Section);
    for (const Induction &Each : Linear)
      Add("linear", Each.Name + ":" + itostr(*Each.Step));
    append_range(Traits.Notes, Loop.Loop->Caveats);
    if (In.Tree.Facts.Program.UsesFloatEnvironment)
      Traits.Notes.emplace_back(
          "the program uses the floating-point environment, "
          "and each thread has its own");
    if (!Traits.ThreadPrivate.empty())
      Traits.Notes.push_back("a callee names them, so their declarations need "
                             "'#pragma omp threadprivate(" +
                             join(Traits.ThreadPrivate, ", ") + ")'");
  }

  Liveness &Lives;
  Studied &In;
  const Scope &Loop;
  LoopTraits Traits;
  std::vector<Induction> Linear;
  bool HasCounter = false;
  std::string KeptCounter;
};

} // namespace

LoopTraits verdictOn(Liveness &Lives, const Scope &Loop, bool IsDevice) {
  Studied &In = Lives.study(Loop.Function);
  LoopTraits Traits = Judge(Lives, In, Loop).run(IsDevice);
  // A callee's scratch array may be private, once no pointer leads into it.
  if (Traits.isParallel() ||
      any_of(Traits.Dependences,
             [](const Dependence &Each) {
               return Each.Certain && Each.Earlier.Callee.empty();
             }) ||
      any_of(Traits.Obstacles, [](const Obstacle &Each) {
        return Each.Code != "trip-count" && Each.Code != "unknown";
      }))
    return Traits;
  Studied Hopeful(In.Tree, &Loop);
  LoopTraits Hoped = Judge(Lives, Hopeful, Loop).run(IsDevice);
  if (Hoped.isParallel() && !Hoped.Provisos.empty()) {
    Traits.Provisos = std::move(Hoped.Provisos);
    Traits.ConditionalDirective = std::move(Hoped.Directive);
    Traits.ThreadPrivate = std::move(Hoped.ThreadPrivate);
    Traits.Notes = std::move(Hoped.Notes);
  }
  return Traits;
}

} // namespace hone
