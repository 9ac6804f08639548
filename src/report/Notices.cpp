#include "report/Notices.h"

#include "hone/rewriters/Rewriters.h"
#include "report/Report.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone {

std::string benefitOf(const Plan &Planned) {
  static const std::tuple<StringRef, StringRef, StringRef> Phrases[] = {
      {"loads_out_of_loops", "load", " out of loops"},
      {"stores_out_of_loops", "store", " out of loops"},
      {"accesses_removed", "access", " removed"},
      {"vectorisable_loops", "loop", " vectorisable"},
      {"loops_interleaved", "loop", " interleaved"},
      {"loops_shared", "loop", " shared among threads"},
      {"loops_split", "loop", " split"},
      {"read_only_pointers", "pointer", " read-only"},
      {"recursive_calls_removed", "recursive call", " removed"},
      {"nests_reordered", "nest", " reordered"},
      {"nests_tiled", "nest", " tiled"},
      {"tables", "table", " in place of repeated calls"}};
  auto Add = [&](std::vector<std::string> &To, StringRef Key, StringRef Noun,
                 StringRef Rest) {
    if (auto Known = Planned.Benefit.find(Key.str());
        Known != Planned.Benefit.end() && Known->second > 0)
      To.push_back(counted(Known->second, Noun) + Rest.str());
  };
  std::vector<std::string> Parts, Saved;
  for (auto [Key, Noun, Rest] : Phrases)
    Add(Parts, Key, Noun, Rest);
  Add(Saved, "loads_saved", "load", "");
  Add(Saved, "stores_saved", "store", "");
  if (!Saved.empty())
    Parts.push_back(join(Saved, " and ") + " saved per iteration");
  Add(Parts, "registers", "register", " used");
  return Parts.empty() ? "" : " (" + join(Parts, ", ") + ")";
}

static std::string subjectOf(const Outcome &Result) {
  bool IsTimed =
      Result.Time && !(Result.Cause && Result.Cause->Why == Reason::Cold);
  return "'" + Result.Name + "'" +
         (IsTimed ? " (" + Result.Time->str() + " of the time)" : "");
}

std::string causeOf(const Outcome &Result, StringRef Verdict, bool WithAdvice) {
  StringRef Advice = WithAdvice ? infoOf(Result.Cause->Why).Advice : "";
  return (subjectOf(Result) + " " + Verdict + ": " + Result.Cause->Text +
          (Advice.empty() ? "" : "; ") + Advice)
      .str();
}

static std::vector<std::string> notesOn(const Plan &Planned) {
  std::vector<std::string> Notes;
  if (Planned.Polly)
    Notes.push_back(
        Planned.Polly->Accepts
            ? ("Polly accepts its loops; compile with 'clang " + PollyFlags +
               "', and for threads add '" + PollyParallelFlags + "'")
                  .str()
            : "Polly leaves its loops alone: " + Planned.Polly->Why);
  append_range(Notes, Planned.Notes);
  return Notes;
}

static void addNotices(const Outcome &Result, Mood Tone, const Options &Given,
                       std::vector<Notice> &All) {
  bool IsDone = Tone == Mood::Done;
  auto AddCause = [&](Severity Level, std::string Text) {
    const Remark &Cause = *Result.Cause;
    All.push_back({Level,
                   Cause.Where.File.empty() ? Result.Where : Cause.Where,
                   std::move(Text),
                   infoOf(Cause.Why).Code,
                   {},
                   Result.isPending() ? &Result : nullptr});
  };
  for (const Remark &Each : Result.Warnings)
    All.push_back({Severity::Warning, Each.Where,
                   ("'" + Result.Name + "' has a data race: " + Each.Text +
                    "; " + infoOf(Each.Why).Advice)
                       .str(),
                   infoOf(Each.Why).Code});
  switch (Result.State) {
  case Status::Current:
    return;
  case Status::Rewritten:
    if (!Given.StaleOnly || Result.IsMigration)
      All.push_back(
          {IsDone ? Severity::Remark : Severity::Warning, Result.Where,
           subjectOf(Result) + (IsDone ? " is" : " can be") +
               (Result.IsMigration ? " migrated from format 1" : " rewritten") +
               benefitOf(*Result.Planned),
           Result.Rewrite, notesOn(*Result.Planned), &Result});
    return;
  case Status::Stale:
    if (!IsDone)
      return AddCause(Severity::Warning, causeOf(Result, "is stale"));
    if (Result.Cause->Why != Reason::EditedBlock) // That is an error.
      AddCause(Severity::Remark,
               causeOf(Result, Result.Planned ? "is regenerated" : "was stale",
                       Result.Cause->Why != Reason::SourceChanged));
    return;
  case Status::Declined:
    if (Given.ShowDeclined &&
        (Result.Cause->Why != Reason::DataRace || Result.Warnings.empty()))
      AddCause(Severity::Remark, causeOf(Result, "is declined"));
  }
}

std::vector<Notice> noticesOf(ArrayRef<Outcome> Outcomes, Mood Tone,
                              const Options &Given) {
  std::set<std::tuple<StringRef, StringRef, StringRef>> Seen;
  for (const Outcome &Each : Outcomes)
    Seen.emplace(Each.Rewrite, Each.Where.File, Each.Name);
  std::vector<Notice> All;
  for (const Outcome &Each : Outcomes) {
    auto IsLeftTo = [&](const Rewriter &Other) {
      return Each.State == Status::Declined && Each.Rewrite != Other.Name &&
             Other.Explains(Each.Cause->Why) &&
             Seen.contains({Other.Name, Each.Where.File, Each.Name});
    };
    if (none_of(allRewriters(), IsLeftTo))
      addNotices(Each, Tone, Given, All);
  }
  return All;
}

std::vector<Notice> noticesOf(const Problems &Errors) {
  std::vector<Notice> All;
  for (const auto &[Where, Text] : Errors)
    All.push_back({Severity::Error, Where, Text});
  return All;
}

} // namespace hone
