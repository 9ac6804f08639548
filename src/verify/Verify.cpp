// `hone verify`: runs a program with and without the rewrites.

#include "cli/Commands.h"
#include "cli/ConfigFile.h"
#include "project/Paths.h"
#include "report/Hotspots.h"
#include "report/Report.h"
#include "verify/Builds.h"

using namespace llvm;

namespace hone::verify {
namespace {

/// None if any generated code is stale.
std::vector<Verdict> verdictsFor(std::vector<Outcome> Outcomes,
                                 Problems &Errors) {
  orderByTime(Outcomes);
  bool IsStale = false;
  std::vector<Verdict> All;
  std::map<FunctionName, size_t> Indices;
  for (const Outcome &Each : Outcomes) {
    // A copy would get fresh code, which is not what the project builds.
    IsStale |= Each.State == Status::Stale;
    if (Each.State == Status::Stale)
      Errors.insert(
          {Each.Where,
           "'" + Each.Name + "' is stale; run 'hone rewrite -i' first"});
    if (!Each.Planned)
      continue;
    auto [Known, IsNew] =
        Indices.try_emplace({Each.Where.File, Each.Name}, All.size());
    if (IsNew)
      All.push_back(
          {.Name = Each.Name, .Where = Each.Where, .Time = Each.Time});
    All[Known->second].Kinds.insert(Each.Rewrite);
    ++All[Known->second].Rewrites;
  }
  return IsStale ? std::vector<Verdict>() : All;
}

class Verifier {
public:
  Verifier(Pipeline &Run, Verdicts &Result, bool AddsToOthers)
      : Given(Run.Given), Result(Result), AddsToOthers(AddsToOthers),
        Builds(Run, Result.All) {}

  Error run() {
    if (Error Failed = learnOriginal())
      return Failed;
    auto Indices = seq(Result.All.size());
    Choice Sound(Indices.begin(), Indices.end());
    while (!Sound.empty() && Result.Intermittent.empty()) {
      Expected<Build> Rewritten = Builds.build(Sound);
      Expected<std::string> Difference =
          Rewritten ? compare(*Rewritten) : Rewritten.takeError();
      if (!Difference)
        return Difference.takeError();
      if (Difference->empty())
        return measure(*Rewritten, Sound);
      if (Error Failed = removeCulprit(Sound, *Difference))
        return Failed;
    }
    return Error::success();
  }

private:
  Error learnOriginal() {
    Expected<Build> Made = Builds.build({});
    if (!Made)
      return Made.takeError();
    Original.emplace(std::move(*Made));
    if (Error Failed = Original->run(Given, /*Limit=*/0).moveInto(Reference))
      return Failed;
    Limit = std::max(60.0, 20 * Reference.Seconds);
    if (is_contained({"exit status 126", "exit status 127"}, Reference.Status))
      return createStringError("'--run' starts no program: " +
                               StringRef(*Reference.Texts[1].second).rtrim());
    for (const auto &[Name, Text] : Reference.Texts)
      if (!Text)
        return createStringError("the original does not write " + Name);
    if (Reference.IsCrash)
      return createStringError("the original crashes, with " +
                               Reference.Status);
    if (showsNothing(Reference, Given.Masks))
      return createStringError(
          "the run gives no output to compare; name a '--result', or end it "
          "with '&& echo passed' if its status is the test");
    if (!Reference.Status.empty())
      printDiagnostic(errs(), Severity::Warning,
                      "the original ends with " + Reference.Status);
    return rerunOriginal().takeError();
  }

  /// Returns its time.
  Expected<double> rerunOriginal() {
    Expected<Behaviour> Again = Original->run(Given, Limit);
    if (!Again)
      return Again.takeError();
    if (std::string Difference = differenceOf(Reference, *Again, Given.Masks);
        !Difference.empty())
      return createStringError(
          "the original differs from itself: " + Difference +
          "; pass over such lines with --mask");
    return Again->Seconds;
  }

  Expected<std::string> compare(const Build &Other) {
    Expected<Behaviour> Seen = Other.run(Given, Limit);
    if (!Seen)
      return Seen.takeError();
    return differenceOf(Reference, *Seen, Given.Masks);
  }

  Expected<std::string> compare(const Choice &Chosen) {
    Expected<Build> Made = Builds.build(Chosen);
    return Made ? compare(*Made) : Made.takeError();
  }

  /// Finds the first of \p Chosen with which the result changes, as it does
  /// with all.
  Error removeCulprit(Choice &Chosen, std::string Difference) {
    // A program that prints the time of day, say, may agree with itself once.
    if (Error Failed = rerunOriginal().takeError())
      return Failed;
    size_t Harmless = 0, Harmful = Chosen.size();
    while (Harmless + 1 < Harmful) {
      size_t Middle = (Harmless + Harmful) / 2;
      Expected<std::string> Found =
          compare(ArrayRef(Chosen).take_front(Middle).vec());
      if (!Found)
        return Found.takeError();
      (Found->empty() ? Harmless : Harmful) = Middle;
      Difference = Found->empty() ? Difference : *Found;
    }
    Verdict &Culprit = Result.All[Chosen[Harmless]];
    // With no rewrite, a second build shows what the build itself varies.
    Expected<std::string> Rebuilt = compare(Choice());
    if (!Rebuilt)
      return Rebuilt.takeError();
    if (!Rebuilt->empty())
      return createStringError(
          "the original differs from itself when it is built again: " +
          *Rebuilt + "; pass over such lines with --mask");
    Choice Witness{Chosen[Harmless]};
    Expected<std::string> Alone = compare(Witness);
    if (!Alone)
      return Alone.takeError();
    if (Alone->empty() && Harmless == 0) {
      Result.Intermittent = Difference;
      return Error::success();
    }
    Culprit.NeedsOthers = Alone->empty();
    Culprit.Difference = Culprit.NeedsOthers ? Difference : *Alone;
    if (Culprit.NeedsOthers)
      Witness = ArrayRef(Chosen).take_front(Harmful).vec();
    Chosen.erase(Chosen.begin() + ptrdiff_t(Harmless));
    return agreesUnfused(Witness).moveInto(Culprit.IsFromContraction);
  }

  Expected<bool> agreesUnfused(const Choice &Chosen) {
    Behaviour Seen[2];
    for (auto [Own, Into] : zip(std::array{Choice(), Chosen}, Seen)) {
      Expected<Build> Made = Builds.build(Own, Builder::Unfused);
      if (Error Failed =
              Made ? Made->run(Given, Limit).moveInto(Into) : Made.takeError())
        return Failed;
    }
    return differenceOf(Seen[0], Seen[1], Given.Masks).empty();
  }

  /// Pairs of runs take turns to start, so that a drift favours neither.
  Expected<Speedup> time(const Build &Other, const Build *Base = nullptr) {
    auto RunBase = [&]() -> Expected<double> {
      if (!Base)
        return rerunOriginal();
      Expected<Behaviour> Seen = Base->run(Given, Limit);
      if (!Seen)
        return Seen.takeError();
      return Seen->Seconds;
    };
    Speedup Measured{.OriginalSeconds = Reference.Seconds};
    // Short runs are noisier, and cheap to repeat.
    constexpr double Budget = 15;
    unsigned Pairs = Given.Runs.value_or(
        Reference.Seconds < Speedup::MinSeconds
            ? 5
            : unsigned(std::clamp(Budget / Reference.Seconds, 5.0, 15.0)));
    for (unsigned Pair = 0; Pair < Pairs; ++Pair) {
      double Before = 0;
      Behaviour After;
      for (unsigned Turn : {Pair, Pair + 1})
        if (Error Failed = Turn % 2 ? RunBase().moveInto(Before)
                                    : Other.run(Given, Limit).moveInto(After))
          return Failed;
      if (Result.Intermittent.empty())
        Result.Intermittent = differenceOf(Reference, After, Given.Masks);
      Measured.Ratios.push_back(Before / After.Seconds);
      Measured.OriginalSeconds = std::min(Measured.OriginalSeconds, Before);
    }
    sort(Measured.Ratios);
    return Measured;
  }

  Error count(const Choice &Chosen) {
    Counters Counts(Builds.pathFor("counters"), Result.All);
    Expected<Build> Counting = Builds.build(Chosen, Builder::AsGiven, &Counts);
    if (!Counting)
      return Counting.takeError();
    if (Error Failed = Counts.reset())
      return Failed;
    if (Error Failed = Counting->run(Given, Limit).takeError())
      return Failed;
    return Counts.collect();
  }

  Error measure(const Build &Rewritten, const Choice &Chosen) {
    if (Error Failed = count(Chosen))
      return Failed;
    if (none_of(Result.All, std::mem_fn(&Verdict::Fast)))
      return Error::success();
    if (Error Failed = time(Rewritten).moveInto(Result.Together))
      return Failed;
    if (Result.Together->conclusion() == Speedup::TooShort &&
        (Given.KeepFaster || Given.InPlace))
      return createStringError("the run is too short to time, so hone cannot "
                               "choose by speed; give it a larger input");
    if (Given.InPlace && AddsToOthers) {
      Expected<Build> Saved = Builds.build({}, Builder::AsSaved);
      if (Error Failed = Saved ? time(Rewritten, &*Saved).moveInto(Result.Added)
                               : Saved.takeError())
        return Failed;
    }
    for (size_t Index : Chosen) {
      Verdict &Each = Result.All[Index];
      if (!Given.KeepFaster || Each.standing() != Verdict::Verified)
        continue;
      if (Chosen.size() == 1) {
        Each.Alone = Result.Together;
        continue;
      }
      Expected<Build> Alone = Builds.build({Index});
      if (Error Failed =
              Alone ? time(*Alone).moveInto(Each.Alone) : Alone.takeError())
        return Failed;
    }
    return Error::success();
  }

  const Options &Given;
  Verdicts &Result;
  bool AddsToOthers; ///< Some rewrites are pending, and some current.
  Builder Builds;
  std::optional<Build> Original;
  Behaviour Reference;
  double Limit = 0;
};

/// \p Possible also has the rewrites of cold code.
Error keepFaster(MutableArrayRef<Verdict> All, ArrayRef<Verdict> Possible,
                 const Pipeline &Run) {
  for (Verdict &Each : All)
    Each.IsDropped = !Each.Alone || !Each.Alone->isFaster();
  std::vector<std::string> Entries;
  for (const Verdict &Each : Possible)
    if (none_of(All, [&](const Verdict &Kept) {
          return !Kept.IsDropped && Kept.Name == Each.Name &&
                 Kept.Where.File == Each.Where.File;
        }))
      Entries.push_back(relativePath(Each.Where.File, Run.Subject.Root) + ":" +
                        Each.Name);
  if (Entries.empty())
    return Error::success();
  std::string Path = Run.Given.Config.empty()
                         ? joinedPath(Run.Subject.Root, ConfigFileName)
                         : Run.Given.Config;
  std::optional<std::string> Before = Sources()[Path].Text;
  Expected<std::string> After = withSkipped(Before.value_or(""), Entries);
  if (Error Failed =
          After ? applyChanges({{Path, Before, *After}}) : After.takeError())
    return Failed;
  errs() << "hone: '" << shownPath(Path) << "' now skips "
         << counted(Entries.size(), "more function")
         << (Run.Given.InPlace ? "\n"
                               : "; 'hone rewrite -i' applies the choice\n");
  return Error::success();
}

/// Adds the rewrites that have proved their worth. Only '--keep-faster' takes
/// any away.
void writeFaster(const Verdicts &Result, Pipeline &Run) {
  const std::optional<Speedup> &Gain =
      Result.Added ? Result.Added : Result.Together;
  if (!(Run.Given.KeepFaster || (Gain && Gain->isFaster())) ||
      Result.differ()) {
    errs() << "hone: nothing is written\n";
    return;
  }
  for (const Verdict &Each : Result.All)
    if (Each.IsDropped)
      Run.Given.Skipped.push_back({Each.Where.File, Each.Name});
  std::vector<Outcome> Outcomes = Run.decide();
  erase_if(Outcomes, [&](const Outcome &Each) {
    return Each.Planned && none_of(Result.All, [&](const Verdict &Own) {
             return Own.Name == Each.Name &&
                    Own.Where.File == Each.Where.File &&
                    (Own.standing() == Verdict::Verified ||
                     Own.Passed.contains(Each.Planned->Entry));
           });
  });
  Patch Made(Run, Outcomes, Patch::Alone);
  Made.Result.writeInPlace();
  errs() << "hone: " << counted(Made.Result.Written, "file") << " written\n";
}

} // namespace
} // namespace hone::verify

hone::ExitStatus hone::runVerify(const Options &Given) {
  using namespace verify;
  Expected<Project> Subject = loadProject(Given);
  if (!Subject)
    return fail(Subject.takeError());
  // Every build and run inherits it.
  if (Given.Threads)
    setenv("OMP_NUM_THREADS", std::to_string(Given.Threads).c_str(), 1);
  Pipeline Run(std::move(*Subject), Given);
  Run.survey();
  std::optional<Heat> Weights = std::move(Run.Weights);
  Run.Weights.reset();
  std::vector<Verdict> Possible = verdictsFor(Run.decide(), Run.Errors);
  if (Weights)
    Run.Weights.emplace(std::move(*Weights));
  if (!Given.Profiler.empty() && (Run.Errors.empty() || !Possible.empty())) {
    Expected<Profile> Taken = Builder(Run, Possible).record();
    if (!Taken)
      return fail(Taken.takeError());
    Run.weigh(*Taken);
  }
  std::vector<Outcome> Outcomes = Run.decide();
  printHotspots(errs(), hotspotsOf(Run, Outcomes, Mood::Pending), Run.Files);
  Verdicts Result{verdictsFor(Outcomes, Run.Errors)};
  auto Has = [&](Status State) {
    return any_of(Outcomes,
                  [&](const Outcome &Each) { return Each.State == State; });
  };
  Error Failed = Result.All.empty()
                     ? Error::success()
                     : Verifier(Run, Result,
                                Has(Status::Current) && Has(Status::Rewritten))
                           .run();
  // In these cases only what is known to differ stands.
  bool IsCutShort = Failed || (Result.All.empty() && !Run.Errors.empty()) ||
                    !Result.Intermittent.empty();
  if (IsCutShort) {
    erase_if(Result.All, [](const Verdict &Each) {
      return Each.standing() != Verdict::Differs;
    });
    Result.Together.reset();
  } else if (Given.KeepFaster) {
    Failed = keepFaster(Result.All, Possible, Run);
  }
  if (Failed)
    Run.Errors.insert({{}, toString(std::move(Failed))});

  if (Given.Output == Format::JSON)
    outs() << Result.json(Run.Subject.Root, Run.Errors, Run.Files);
  else
    Result.print(outs(), Run.Files);
  outs().flush();
  if (Given.InPlace && !IsCutShort)
    writeFaster(Result, Run);
  printProblems(errs(), Run.Errors, Run.Files);
  errs() << "hone: " << (IsCutShort ? "nothing is verified" : Result.summary())
         << "\n";
  return !Run.Errors.empty() ? ExitError
         : Result.differ()   ? ExitFindings
                             : ExitDone;
}
