#include "report/Hotspots.h"

#include "report/Report.h"

#include "llvm/Support/Format.h"

using namespace llvm;

namespace hone {
namespace {

using Finding = Hotspot::Finding;

class Explainer {
public:
  Explainer(Pipeline &Run, ArrayRef<Outcome> Outcomes, Mood Tone)
      : Run(Run), Outcomes(Outcomes), Tone(Tone) {}

  std::vector<Finding> explain(const Heat::Spot &Hot) {
    if (!Hot.Function)
      return {};
    if (!Run.Subject.Filter.admits(Hot.Function->Where.File))
      return {{"it is excluded, or vendored"}};
    std::vector<Finding> Found;
    for (const Outcome &Each : Outcomes)
      if (Each.Planned && bearsOn(Each, Hot))
        Found.push_back(
            {(Each.Name == Hot.Name ? "" : "'" + Each.Name + "' ") +
                 (Each.isPending() && Tone == Mood::Pending ? "can be rewritten"
                                                            : "is rewritten") +
                 benefitOf(*Each.Planned),
             Each.Rewrite, Each.Where});
    if (Found.empty())
      Found = obstaclesTo(Hot);
    if (Found.empty())
      Found.push_back({Hot.Nest || !Hot.Merged.empty()
                           ? "no rewrite applies to such code"
                           : "this time is outside its loops"});
    return Found;
  }

private:
  static bool holds(const Skeleton &Function, const Skeleton::Part &Code,
                    const Place &Where) {
    return Where.File == Function.Where.File && Code.Begin <= Where.Offset &&
           Where.Offset <= Code.End;
  }

  static bool isOfWhole(const Outcome &Result, const Skeleton &Function) {
    return holds(Function, {Function.Whole.Begin, Function.Body},
                 Result.Origin);
  }

  static bool bearsOn(const Outcome &Result, const Heat::Spot &Hot) {
    return isOfWhole(Result, *Hot.Function) ||
           (Hot.Nest && holds(*Hot.Function, *Hot.Nest, Result.Origin)) ||
           any_of(Hot.Merged, [&](const Skeleton *Each) {
             return holds(*Each, Each->Whole, Result.Origin);
           });
  }

  /// For each rewrite the reason that says most about the loops with the time.
  std::vector<Finding> obstaclesTo(const Heat::Spot &Hot) {
    std::map<StringRef, Remark> Best;
    for (const Proposals &Unit : Run.Found.Units)
      for (const Candidate &Each : Unit.Refusals) {
        if (!Hot.Nest || !holds(*Hot.Function, *Hot.Nest, Each.Where) ||
            2 * Run.Weights->shareAt(Each.Where, Heat::Own)
                        .value_or(Share())
                        .Part <
                Hot.Part)
          continue;
        const auto &[Why, Where, Text] = *Each.Declined;
        // Inner loops come later.
        if (!Best.contains(Each.Rewrite) || !isIdle(Why) ||
            Best.at(Each.Rewrite).Why == Reason::OpaqueCall)
          Best.insert_or_assign(Each.Rewrite,
                                Remark{Why, Run.Files.positionOf(Where), Text});
      }
    for (const Outcome &Each : Outcomes) {
      if (Each.State != Status::Declined || !bearsOn(Each, Hot) ||
          Each.Cause->Why == Reason::Cold)
        continue;
      if (!isOfWhole(Each, *Hot.Function) ||
          Each.Cause->Why == Reason::Suppressed)
        Best.insert_or_assign(Each.Rewrite, *Each.Cause);
      else if (Hot.Nest ? Best.empty()
                        : Hot.Function->Parts.empty() || !Hot.Merged.empty())
        Best.try_emplace(Each.Rewrite, *Each.Cause);
    }
    std::vector<Finding> Found;
    for (const auto &[Rewrite, Cause] : Best) {
      StringRef Advice = isIdle(Cause.Why) ? "" : infoOf(Cause.Why).Advice;
      Finding New{(Cause.Text + (Advice.empty() ? "" : "; ") + Advice).str(),
                  infoOf(Cause.Why).Code, Cause.Where};
      if (none_of(Found,
                  [&](const Finding &Old) { return Old.Text == New.Text; }))
        Found.push_back(std::move(New));
    }
    return Found;
  }

  Pipeline &Run;
  ArrayRef<Outcome> Outcomes;
  Mood Tone;
};

} // namespace

std::vector<Hotspot> hotspotsOf(Pipeline &Run, ArrayRef<Outcome> Outcomes,
                                Mood Tone) {
  std::vector<Hotspot> All;
  if (!Run.Weights || Run.isPointed())
    return All;
  Explainer Why(Run, Outcomes, Tone);
  for (const Heat::Spot &Each : Run.Weights->spots()) {
    if (Each.Part < Run.Given.MinShare)
      break;
    Place Where = Each.Function ? Each.Function->Where : Place();
    Where.Offset = Each.Nest ? Each.Nest->Begin : Where.Offset;
    All.push_back({Each.Part, Each.Name, Run.Files.positionOf(Where),
                   Each.Nest != nullptr, Why.explain(Each)});
  }
  return All;
}

void printHotspots(raw_ostream &OS, ArrayRef<Hotspot> All, Sources &Files) {
  constexpr unsigned Width = 6;
  if (!All.empty())
    OS << "Where the time goes:\n";
  for (const auto &[Part, Name, Where, IsLoop, Findings] : All) {
    std::string Own = shownLineOf(Where, Files);
    OS << right_justify(Share{Part}.str(), Width) << "  "
       << printable((IsLoop ? "loop in '" : "'") + Name + "', " +
                    (Own.empty() ? "outside the sources that hone read" : Own))
       << "\n";
    for (const Finding &Each : Findings) {
      std::string At = shownLineOf(Each.Where, Files);
      OS.indent(Width + 4)
          << printable((At.empty() || At == Own ? "" : At + ": ") + Each.Text +
                       (Each.Code.empty() ? "" : " [" + Each.Code.str() + "]"))
          << "\n";
    }
  }
}

void orderByTime(std::vector<Outcome> &Outcomes) {
  std::ranges::stable_sort(Outcomes, std::greater(), [](const Outcome &Each) {
    return Each.Time ? Each.Time->Part : 2;
  });
}

} // namespace hone
