#include "loops/Nest.h"

#include "model/Types.h"

using namespace llvm;

namespace hone {

using model::Base;
using model::None;

namespace {

/// The steps of one call that is expanded in a loop or outside, and of a nest.
constexpr size_t MaxCallInLoop = 1500, MaxCallOutside = 150, MaxNest = 12'000;

const model::Address &argumentFor(const Scope &Frame, const Base &Parameter) {
  static const model::Address Missing;
  return size_t(Parameter.Number) < Frame.Call->Arguments.size()
             ? Frame.Call->Arguments[Parameter.Number].Pointer
             : Missing;
}

} // namespace

Nest::Nest(ProgramFacts &Facts, int Function) : Facts(Facts) {
  Scope &Root = open(nullptr, Function, 0);
  addSteps(Root, Root, Root.Model->Steps);
  close(Root);
}

/// Makes a frame for \p Function, or with none a scope in \p Parent's frame.
Scope &Nest::open(const Scope *Parent, int Function, int Guard) {
  Scope &Made = Scopes.emplace_back(Parent);
  Made.Frame = Function == None ? Parent->Frame : &Made;
  Made.Around = Parent && Function != None ? Parent->Around : &Made;
  Made.Function = Function == None ? Parent->Function : Function;
  Made.Model = &Facts.Program.modelOf(Made.Function);
  Made.Guard = Guard;
  Made.Number = Scopes.size() - 1;
  Made.FirstTouch = Touches.size();
  return Made;
}

void Nest::close(Scope &S) {
  S.End = Scopes.size();
  S.EndTouch = Touches.size();
  if (!S.Parent)
    return;
  Scope &Parent = Scopes[S.Parent->Number];
  Parent.Events.insert(S.Events.begin(), S.Events.end());
  Parent.UnknownCall = Parent.UnknownCall ? Parent.UnknownCall : S.UnknownCall;
}

void Nest::addSteps(Scope &S, Scope &Frame, ArrayRef<model::Step> Steps) {
  const model::Function &Model = *S.Model;
  Frame.Loops.resize(Model.Loops.size());
  Frame.Touches.resize(Model.Accesses.size());
  for (const model::Step &Each : Steps) {
    if (Each.Kind == model::Step::Access) {
      const model::Access &Made = Model.Accesses[Each.Number];
      Frame.Touches[Each.Number] = Touches.size();
      Touches.push_back(
          {&S, Each.Guard, &Made, S.Function, &originOf(Frame, Made.At.Base),
           Made.Type, Made.Reads, Made.Writes, Made.IsShared, false,
           Frame.Call ? Model.Bases[Made.At.Base].Kind == Base::Global
                      : Made.IsCallees});
    } else if (Each.Kind == model::Step::Event) {
      if (const model::Event &Made = Model.Events[Each.Number];
          Facts.Program.happens(Made))
        S.Events.try_emplace(Made.Kind, &Made);
    } else if (Each.Kind == model::Step::Call) {
      addCall(S, Each.Number, Each.Guard);
    } else {
      Scope &Inner = open(&S, None, Each.Guard);
      Inner.Loop = &Model.Loops[Each.Number];
      Frame.Loops[Each.Number] = &Inner;
      addSteps(Inner, Frame, Inner.Loop->Steps);
      close(Inner);
    }
  }
}

void Nest::addCall(Scope &In, int Call, int Guard) {
  const model::Call &Model = In.Model->Calls[Call];
  const std::vector<int> &Callees =
      Facts.Program.Functions[In.Function].Callees[Call];
  if (Callees.empty() && !In.UnknownCall)
    In.UnknownCall = &Model;
  for (int Callee : Callees) {
    Scope &Inner = open(&In, Callee, Guard);
    Inner.Call = &Model;
    size_t Size = Facts.Summaries[Callee].Size;
    if (Callees.size() == 1 && !Model.IsCaught &&
        Size <= (In.Around->Loop ? MaxCallInLoop : MaxCallOutside) &&
        Touches.size() + Size <= MaxNest)
      addSteps(Inner, Inner, Inner.Model->Steps);
    else
      addSummary(Inner, Callee);
    close(Inner);
  }
}

void Nest::addSummary(Scope &Call, int Callee) {
  const Summary &Does = Facts.Summaries[Callee];
  Call.Events = Does.Events;
  Call.UnknownCall = Does.UnknownCall;
  for (const auto &[Each, Example] : Does.Effects) {
    const model::Function &Holder = Facts.Program.modelOf(Example.Function);
    const NestOrigin &From =
        Facts.Aims.kindOf(Each.Through) == Base::Parameter
            ? originOf(Call, Each.Through.Base)
            : originOf(Each.Through,
                       Each.Through.isGlobal()
                           ? Facts.Program.Globals[Each.Through.Base].Name
                           : Holder.Bases[Example.Access->At.Base].Name);
    Touches.push_back({&Call, 0, Example.Access, Example.Function, &From,
                       Each.Type, !Each.Writes, Each.Writes, Each.IsShared,
                       true, Each.Through.isGlobal()});
  }
}

const NestOrigin &Nest::originOf(Pointer P, StringRef Name) {
  return Origins
      .try_emplace({nullptr, P},
                   NestOrigin{.Sources = {{P}}, .Name = Name.str()})
      .first->second;
}

const NestOrigin &Nest::originOf(const Scope &Frame, int Number) {
  if (Number == None)
    return originOf(Pointer(), "");
  const Base &Model = Frame.Model->Bases[Number];
  if (Model.Kind == Base::Parameter && Frame.Call)
    return originOf(*Frame.Parent->Frame, argumentFor(Frame, Model).Base);
  Pointer Self = Facts.Program.pointerTo(Frame.Function, Number);
  const Scope *Owner = Self.isGlobal() ? nullptr : &Frame;
  NestOrigin &Made = Origins[{Owner, Self}];
  if (Made.Model)
    return Made;
  Made = {.Frame = Owner, .Model = &Model, .Name = Model.Name};
  if (Model.Kind != Base::Merged)
    Made.Sources.push_back({Self, Owner});
  for (int Each : Model.Candidates)
    append_range(Made.Sources, originOf(Frame, Each).Sources);
  return Made;
}

Relation Nest::relate(const NestOrigin &A, const NestOrigin &B,
                      bool AsObjects) {
  Relations &Pairs = AsObjects ? Facts.Objects : Facts.Pairs;
  if (A.Sources.size() == 1 && B.Sources.size() == 1 &&
      !A.isExactly(Base::Merged) && !B.isExactly(Base::Merged)) {
    // A vector's elements are in no variable.
    auto IsVariable = [&](const NestOrigin &From) {
      return is_contained({Base::Global, Base::Local},
                          Facts.Aims.kindOf(From.Sources[0].From));
    };
    if ((A.Model && A.Model->IsOwned && IsVariable(B)) ||
        (B.Model && B.Model->IsOwned && IsVariable(A)))
      return {};
    return Pairs.between(A.Sources[0].From, B.Sources[0].From);
  }
  for (const NestOrigin::Source &First : A.Sources)
    for (const NestOrigin::Source &Second : B.Sources)
      if (!Pairs.between(First.From, Second.From).isApart())
        return {.IsUnknown = true};
  return {};
}

// Another iteration can reach what this one allocates only through a pointer
// that is handed over, and that is a dependence in itself.
bool Nest::isFreshIn(const NestOrigin &From, const Scope &Loop) const {
  return all_of(From.Sources, [&](const NestOrigin::Source &Each) {
    return is_contained({Base::Local, Base::Allocation},
                        Facts.Aims.kindOf(Each.From)) &&
           Loop.contains(Each.Frame->homeOf(
               Each.Frame->Model->Bases[Each.From.Base].Loop));
  });
}

bool Nest::isInert(const NestOrigin &From) const {
  return all_of(From.Sources, [&](const NestOrigin::Source &Each) {
    if (!Each.From.isGlobal())
      return Facts.Aims.kindOf(Each.From) == Base::Null;
    const model::Global &Global = Facts.Program.Globals[Each.From.Base];
    return Global.IsConstant ||
           (Global.Symbol == model::Errno && !Facts.Program.ReadsErrno);
  });
}

Nest::Span Nest::spanOf(const Touch &T) const {
  if (T.IsWhole || !T.Model->Size || !T.Model->Size->asNumber())
    return std::nullopt;
  std::pair<int64_t, int64_t> Sum(0, *T.Model->Size->asNumber());
  const Scope *Frame = T.In->Frame;
  for (const model::Address *At = &T.Model->At; At->Base != None;
       Frame = Frame->Parent->Frame) {
    Span Part = At->offsets();
    if (!Part)
      break;
    Sum = {Sum.first + Part->first, Sum.second + Part->second};
    const Base &Model = Frame->Model->Bases[At->Base];
    if (Model.Kind != Base::Parameter || !Frame->Call)
      return Sum;
    At = &argumentFor(*Frame, Model);
  }
  return std::nullopt;
}

bool Nest::mayWrite(const Scope &S, const Touch &Load, bool IfApart) {
  if (isInert(*Load.From) && !Load.IsShared)
    return false;
  // Unseen code can call back into the program, which knows every global.
  if (Load.IsShared || S.Events.contains(model::Event::Synchronises) ||
      S.Events.contains(model::Event::Barrier) ||
      (S.UnknownCall &&
       any_of(Load.From->Sources, [&](const NestOrigin::Source &Each) {
         return Facts.Aims.kindOf(Each.From) != Base::Local ||
                Facts.Aims.escapes(Each.From);
       })))
    return true;
  auto [Known, IsNew] = Writes.try_emplace(&S);
  if (IsNew)
    for (const Touch &Each : touchesIn(S))
      if (Each.Writes && !isInert(*Each.From))
        Known->second.emplace(Each.From, Each.Type, spanOf(Each));

  Span Read = spanOf(Load);
  bool IsFixed = Load.From->isExactly(Base::Global) ||
                 Load.From->isExactly(Base::Local) ||
                 Load.From->isExactly(Base::Parameter);
  return any_of(Known->second, [&](const auto &Write) {
    const auto &[From, Type, Written] = Write;
    if (!mayBeOneType(Type, Load.Type))
      return false;
    if (From != Load.From) {
      Relation Between = relate(*From, *Load.From);
      return IfApart ? !Between.mayBeApart() : !Between.isApart();
    }
    return !IsFixed || !Read || !Written ||
           (Read->first < Written->second && Written->first < Read->second);
  });
}

} // namespace hone
