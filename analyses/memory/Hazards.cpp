#include "hone/analyses/Hazards.h"

#include "hone/analyses/Unit.h"

using namespace llvm;

namespace hone {
namespace {

using model::Event;
using model::Step;
using Action = Settled::Action;

const model::Access *sharedAccessOf(const Settled &Code, const Action &Each) {
  return Each.Kind == Step::Access &&
                 !Code.isPrivate(Code.Model.Accesses[Each.Number].At)
             ? &Code.Model.Accesses[Each.Number]
             : nullptr;
}

Decline unknown(const model::Call &Call) {
  static constexpr StringLiteral Why[] = {
      "its body is not in this unit or a header", "it is weak or variadic",
      "it holds a directive, or one names another version of it",
      "it leads to code that is not in this unit"};
  if (Call.Symbol == "__cudaPushCallConfiguration")
    return {Reason::OpaqueCall, Call.Where,
            "the kernel that is launched here may access any memory"};
  if (Call.Callee == model::Call::Indirect)
    return {Reason::OpaqueCall, Call.Where,
            "a virtual call, or one through a pointer, may access any memory"};
  return {Reason::OpaqueCall, Call.Where,
          Call.Callee == model::Call::Assembly
              ? "inline assembly may access any memory"
              : "'" + Call.Name + "' may access any memory; " +
                    Why[Call.Callee].str()};
}

/// The library function whose access \p Made is.
std::string calleeOf(const Settled &Code, const Action &Made) {
  for (const Action *At = &Made; At >= Code.Actions.data(); --At)
    if (At->Kind == Step::Event)
      return Code.Model.Events[At->Number].Name;
  return "a library call";
}

} // namespace

std::optional<Decline> hazardOf(const Settled &Code, const Action &Each) {
  if (Each.Kind == Step::Call && Each.IsFinal)
    return Decline{
        Reason::OpaqueCall, Code.Model.Calls[Each.Number].Where,
        "'" + Code.Model.Calls[Each.Number].Name +
            "' may look at what was written before the program ends"};
  if (Each.Kind == Step::Call)
    return unknown(Code.Model.Calls[Each.Number]);
  if (const model::Access *Made = sharedAccessOf(Code, Each)) {
    if (Made->MaySignal)
      return Decline{
          Reason::Synchronisation, Made->Where,
          std::string(Made->IsAtomic ? "the atomic" : "the volatile") +
              " access " +
              (Made->Callee.empty() ? "to '" + Made->Location
                                    : "in '" + Made->Callee) +
              "' may wait for or signal other code"};
    if (!Made->Size)
      return Decline{Reason::OpaqueCall, Made->Where,
                     "'" + calleeOf(Code, Each) +
                         "' is given a pointer, and what it accesses has no "
                         "known bound"};
  }
  if (Each.Kind != Step::Event)
    return std::nullopt;
  const Event &Made = Code.Model.Events[Each.Number];
  if (Made.Kind == Event::Synchronises)
    return Decline{Made.Name == "va_arg" ? Reason::OpaqueCall
                                         : Reason::Synchronisation,
                   Made.Where,
                   Made.Name == "va_arg"
                       ? "it reads a variable argument list"
                       : "a fence orders its accesses for other threads"};
  // CUDA's printf takes its arguments in a buffer.
  if (Made.Kind == Event::InputOutput && Code.Code.U.side() == Side::Device &&
      any_of(Code.Model.Accesses, [&](const model::Access &Store) {
        return Store.Stored.Base != model::None &&
               !Code.isPrivate(Store.Stored);
      }))
    return Decline{Reason::OpaqueCall, Made.Where,
                   "'" + Made.Name +
                       "' is given a pointer, and what it accesses has no "
                       "known bound"};
  // Its handlers may look at any memory.
  if (Made.Kind == Event::Leaves && Made.Name == "exit")
    return Decline{Reason::OpaqueCall, Made.Where,
                   "'exit' runs handlers that may access any memory"};
  return std::nullopt;
}

// A statement's version leaves every store in front of a call that does not
// return. Under restrict a compiler need not, so in a function nothing may have
// been written by then, and nothing is accessed afterwards.
std::optional<Decline> firstHazardIn(const Settled &Code) {
  for (const Action &Each : Code.Actions) {
    std::optional<Decline> Found = hazardOf(Code, Each);
    if (!Found || (Each.IsFinal && Code.Code.Part))
      continue;
    auto Minds = [&](const Action &Other) {
      const model::Access *Made = sharedAccessOf(Code, Other);
      if (!Made)
        return false;
      if (Other.IsFinal)
        return Made->Writes ||
               (Each.Kind == Step::Call && Code.Code.mayFollow(Each, Other));
      return Made->Writes && Code.Code.mayFollow(Other, Each);
    };
    if (!Each.IsFinal || any_of(Code.Actions, Minds))
      return Found;
  }
  return std::nullopt;
}

// Threads on different paths may meet at different barriers, so the access
// before and the access after need not be on one path.
std::optional<Message> sharingOf(const Settled &Code,
                                 ArrayRef<const Action *> Accesses,
                                 StringRef Name) {
  bool Written = false;
  for (const Action *Each : Accesses) {
    const model::Access &Made = Code.Model.Accesses[Each->Number];
    if (Made.IsAtomic)
      return Message{Made.Where,
                     ("'" + Name + "' is updated atomically").str()};
    Written |= Made.Writes;
  }
  const Place *Passed = nullptr;
  bool UsedAfter = false;
  for (const Action &Each :
       Written ? ArrayRef(Code.Actions) : ArrayRef<Action>()) {
    const Place *Barrier = nullptr;
    if (Each.Kind == Step::Event &&
        Code.Model.Events[Each.Number].Kind == Event::Barrier)
      Barrier = &Code.Model.Events[Each.Number].Where;
    // Threads of a block can take turns by these as well.
    if (Each.Kind == Step::Access && Code.Code.U.side() == Side::Device)
      if (const model::Access &Made = Code.Model.Accesses[Each.Number];
          Made.MaySignal || Made.IsAnswered)
        Barrier = &Made.Where;
    for (const Action *Own : Barrier ? Accesses : ArrayRef<const Action *>()) {
      Passed = !Passed && Code.Code.mayFollow(*Own, Each) ? Barrier : Passed;
      UsedAfter |= Code.Code.mayFollow(Each, *Own);
    }
  }
  if (!Passed || !UsedAfter)
    return std::nullopt;
  return Message{*Passed, ("'" + Name +
                           "' is written, and accessed on both sides of a "
                           "synchronisation")
                              .str()};
}

std::vector<std::string> ignoredIndicesOf(const Settled &Code) {
  bool WritesPlainly = false, ThreadsDiffer = Code.Model.ThreadsDiffer;
  for (const model::Access &Each : Code.Model.Accesses) {
    WritesPlainly |= Each.Writes && !Each.IsShared && !Code.isPrivate(Each.At);
    ThreadsDiffer |= Each.IsAnswered; // As in a work queue.
  }
  std::vector<std::string> Ignored;
  if (Code.Code.U.side() != Side::Device || !WritesPlainly || ThreadsDiffer)
    return Ignored;
  for (const char *Variable : {"threadIdx.", "blockIdx."})
    for (const char *Axis : {"x", "y", "z"})
      if (std::string Index = std::string(Variable) + Axis;
          !Code.Model.Geometry.contains(Index))
        Ignored.push_back(Index);
  return Ignored;
}

} // namespace hone
