#include "profile/Heat.h"

using namespace llvm;

namespace hone {

Heat::Heat(const Profile &Measured, ArrayRef<Skeleton> Functions,
           Sources &Files)
    : Warnings(Measured.Warnings), Functions(Functions), Files(Files) {
  LineMap Lines(Measured, Functions, Files, Warnings);
  findCallbacks(Measured, Lines);
  double Total = Measured.total();
  for (const Profile::Sample &Each : Measured.Samples)
    add(Each, Each.Weight / Total, Lines);
  for (const Skeleton &Each : Functions)
    if (Time Own = timeOf(Each.Whole); Own.Direct > 0 && !Own.HasLines)
      guessInlining(Each, Each, Lines);
}

void Heat::findCallbacks(const Profile &Measured, LineMap &Lines) {
  for (size_t Known = SIZE_MAX;
       std::exchange(Known, CallingBack.size()) != CallingBack.size();)
    for (const Profile::Sample &Each : Measured.Samples)
      if (const std::string *Callee =
              Each.IsCall ? &Each.Stack.front()->Function : nullptr;
          Callee &&
          (!Lines.named(*Callee).empty() || CallingBack.contains(*Callee)))
        CallingBack.insert(Each.Stack.back()->Function);
}

bool Heat::hasLines() const {
  return any_of(make_second_range(Times), std::mem_fn(&Time::HasLines));
}

Heat::Time Heat::timeOf(const Skeleton::Part &Code) const {
  auto Found = Times.find(&Code);
  return Found == Times.end() ? Time() : Found->second;
}

/// The frames in the project, innermost first.
std::vector<Heat::Step> Heat::stepsOf(const Profile::Sample &Taken,
                                      LineMap &Lines) {
  std::vector<Step> Steps;
  for (const Profile::Frame *Frame : Taken.Stack) {
    const LineMap::Hit &Found = Lines.at(*Frame);
    ArrayRef<const Skeleton *> Named = Lines.named(Frame->Function);
    bool IsNamed = Named.empty() || is_contained(Named, Found.Function);
    if (Found.Function) {
      Steps.push_back({Found, Frame->IsInlined || !IsNamed});
      Times[&Found.Function->Whole].HasLines = true;
      if (!Found.Parts.empty())
        Latest[Frame->Function] = Steps.back();
    }
    if (IsNamed)
      continue;
    // Callgrind, for one, does not say where inlined code was called. It is
    // most likely in the same loop as the code before it.
    if (auto Before = Latest.find(Frame->Function);
        Frame->Line && Found.Parts.empty() && Before != Latest.end())
      Steps.push_back(Before->second);
    for (const Skeleton *Each : Named) {
      Steps.push_back({{Each}, Frame->IsInlined});
      Times[&Each->Whole].HasLines |= Found.Function != nullptr;
    }
  }
  return Steps;
}

void Heat::add(const Profile::Sample &Taken, double Part, LineMap &Lines) {
  if (Taken.Stack.empty() || Part == 0)
    return;
  const std::string &Leaf = Taken.Stack.front()->Function;
  bool IsLeafKnown = !Lines.named(Leaf).empty() || CallingBack.contains(Leaf);
  std::vector<Step> Steps =
      stepsOf({0, ArrayRef(Taken.Stack).drop_front(Taken.IsCall)}, Lines);
  if (Steps.empty()) {
    Elsewhere[Leaf] += Taken.IsCall ? 0 : Part;
    return;
  }
  std::set<const Skeleton::Part *> Reached;
  for (const Step &Each : Steps) {
    Reached.insert(&Each.Function->Whole);
    Reached.insert(Each.Parts.begin(), Each.Parts.end());
  }
  for (const Skeleton::Part *Each : Reached)
    Times[Each].WithCallees += Part;
  if (Taken.IsCall && IsLeafKnown)
    return;
  if (Taken.IsCall)
    Elsewhere[Leaf] -= Part;

  auto Owner = find_if(Steps, [&](const Step &Each) {
    return !Each.Parts.empty() || !Each.IsInlined ||
           (!Each.Function->Parts.empty() &&
            !timeOf(Each.Function->Whole).HasLines);
  });
  const Step &Own = Owner == Steps.end() ? Steps.back() : *Owner;
  for (const Skeleton::Part *Each : Own.Parts)
    Times[Each].Own += Part;
  // A name alone does not tell overloads, or static namesakes, apart.
  ArrayRef<const Skeleton *> Owners = timeOf(Own.Function->Whole).HasLines
                                          ? ArrayRef(Own.Function)
                                          : Lines.named(Own.Function->Name);
  for (const Skeleton *Each : Owners) {
    Times[&Each->Whole].Own += Part;
    Times[&Each->Whole].Direct += Own.Parts.empty() ? Part : 0;
  }
}

void Heat::guessInlining(const Skeleton &Caller, const Skeleton &Into,
                         LineMap &Lines) {
  for (const Skeleton::Call &Each : Caller.Calls)
    for (const Skeleton *Callee : Lines.named(Each.Callee))
      if (Each.MayBeInlined && !Times.contains(&Callee->Whole) &&
          Hosts[Callee].insert(&Into).second)
        guessInlining(*Callee, Into, Lines);
}

std::optional<Share> Heat::shareAt(const Place &Where, Reach Counted) const {
  const Skeleton *Function = nullptr;
  for (const Skeleton &Each :
       std::ranges::equal_range(Functions, Where.File, {},
                                [](const Skeleton &Own) -> const std::string & {
                                  return Own.Where.File;
                                }))
    if (Each.Whole.Begin <= Where.Offset && Where.Offset <= Each.Whole.End)
      Function = &Each;
  if (!Function)
    return std::nullopt;
  // A directive's place may be that of any of its words.
  StringRef Text = Files[Where.File].Marked.Original;
  auto Part = find_if(Function->Parts, [&](const Skeleton::Part &Each) {
    return Each.Begin == Where.Offset;
  });
  if (Part == Function->Parts.end())
    Part = find_if(Function->Parts, [&](const Skeleton::Part &Each) {
      auto [From, To] = std::minmax(Each.Begin, Where.Offset);
      return !Text.slice(From, To).contains('\n');
    });
  bool IsWhole = Where.Offset <= Function->Body;
  if (!IsWhole && Part == Function->Parts.end())
    return std::nullopt;
  const Skeleton::Part &Code = IsWhole ? Function->Whole : *Part;
  if (Code.IsOnDevice)
    return std::nullopt;

  auto PartOf = [&](const Skeleton::Part &Some) {
    Time Found = timeOf(Some);
    return std::min(1.0, Counted == Own ? Found.Own : Found.WithCallees);
  };
  if (auto Guessed = Hosts.find(Function); Guessed != Hosts.end()) {
    Share Result{.IsUpperBound = true};
    for (const Skeleton *Each : Guessed->second)
      Result.Part += timeOf(Each->Whole).Direct;
    return Result;
  }
  // A function that spends most of its time beside its loops may be misplaced.
  Time Whole = timeOf(Function->Whole);
  if (!IsWhole && Whole.HasLines && 2 * Whole.Direct > Whole.Own)
    return Share{std::min(1.0, PartOf(Code) + Whole.Direct), true};
  if (IsWhole || Whole.HasLines)
    return Share{PartOf(Code)};
  return Share{PartOf(Function->Whole), PartOf(Function->Whole) > 0};
}

std::vector<Heat::Spot> Heat::spots() const {
  std::vector<Spot> All;
  for (const Skeleton &Each : Functions) {
    Time Whole = timeOf(Each.Whole);
    if (Whole.Direct > 0)
      All.push_back({Whole.Direct, Each.Name, &Each});
    if (Whole.Direct > 0 && !Whole.HasLines) {
      All.back().Merged.push_back(&Each);
      for (const auto &[Callee, Callers] : Hosts)
        if (Callers.contains(&Each))
          All.back().Merged.push_back(Callee);
    }
    const Skeleton::Part *Outer = nullptr;
    for (const Skeleton::Part &Part : Each.Parts)
      if (!Outer || Part.Begin > Outer->End) {
        Outer = &Part;
        if (timeOf(Part).Own > 0)
          All.push_back({timeOf(Part).Own, Each.Name, &Each, &Part});
      }
  }
  for (const auto &[Name, Part] : Elsewhere)
    if (Part > 0)
      All.push_back({Part, Name});
  std::ranges::stable_sort(All, std::greater(), &Spot::Part);
  return All;
}

} // namespace hone
