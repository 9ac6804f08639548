#include "edit/Reconcile.h"

#include "hone/rewriters/Rewriters.h"

#include "edit/Generated.h"
#include "edit/Layout.h"
#include "edit/Outline.h"
#include "hone/rewriters/Rivals.h"
#include "project/Link.h"
#include "project/Paths.h"

using namespace llvm;

namespace hone {
namespace {

Place placeOf(const MarkRef &Old) { return {Old.File, Old.Found->offset()}; }

std::string fingerprintOf(const Site &Declares) {
  return digestOf(withoutFormatting(Declares.Declaration, Comments::Drop));
}

class Reconciler {
public:
  Reconciler(const Project &Subject, const Survey &Found, const Options &Given,
             Sources &Files, const std::optional<Heat> &Weights)
      : Subject(Subject), Found(Found), Given(Given), Files(Files),
        Weights(Weights), Extents(Files) {
    std::set<std::string> Paths;
    for (const auto &[Path, Inclusions] : Found.Seen)
      if (isInside(Path, Subject.Root))
        Paths.insert(Path);
    Existing = generatedIn(Paths, Subject, Files);
    for (const Generated &Each : Existing)
      if (Given.selects(Each.Header.Rewrite) &&
          Found.covers(placeOf(Each.first())))
        Unclaimed.push_back(&Each);
  }

  std::vector<Outcome> run() {
    Candidates = linkCandidates(Found.Units);
    // Plans choose first: their generated names tell overloads apart.
    std::vector<const Generated *> Old(Candidates.size());
    for (bool ByEntry : {true, false})
      for (auto [Each, Match] : zip(Candidates, Old))
        Match = Match ? Match : claim(Each, ByEntry);

    for (auto [Each, Match] : zip(Candidates, Old))
      chooseLinkage(Each, Match);
    std::vector<std::optional<Decline>> Objections;
    for (auto [Each, Match] : zip(Candidates, Old)) {
      Objections.push_back(suppressionOf(Each));
      if (Objections.back())
        Each.Warnings.clear();
      else
        Objections.back() = objectionTo(Each, Match);
      // Another input may need the code that is there already.
      if (std::optional<Decline> Cold = coldnessOf(Each, Objections.back());
          Cold && !Match)
        Objections.back() = Cold;
    }
    shareOutFunctions(Old, Objections);
    for (auto [Each, Match, Objection] : zip(Candidates, Old, Objections))
      decide(Each, Match, Objection);
    for (const Generated *Orphan : Unclaimed)
      removeOrphan(*Orphan);
    return std::move(Outcomes);
  }

private:
  /// Those of the outcome at hand.
  Revision &changes() { return Outcomes.back().Changes; }

  const Generated *claim(const Candidate &New, bool ByEntry) {
    auto Distance = [&](const Generated *Each) {
      bool Fits = !Each->Blocks.empty() &&
                  Each->first().File == New.Where.File &&
                  Each->Header.Rewrite == New.Rewrite &&
                  Each->Header.Name == New.Name &&
                  (!ByEntry ||
                   (New.Planned && New.Planned->Entry == Each->Header.Entry));
      return Fits ? AbsoluteDifference(Each->Blocks.back().Found->offset(),
                                       New.Where.Offset)
                  : UINT_MAX;
    };
    auto Best = min_element(
        Unclaimed, [&](auto *A, auto *B) { return Distance(A) < Distance(B); });
    if (Best == Unclaimed.end() || Distance(*Best) == UINT_MAX)
      return nullptr;
    const Generated *Claimed = *Best;
    Unclaimed.erase(Best);
    return Claimed;
  }

  /// A function's body can have one frame. What is there keeps it, and next
  /// comes the plan that spans most functions.
  void shareOutFunctions(ArrayRef<const Generated *> Old,
                         MutableArrayRef<std::optional<Decline>> Objections) {
    std::map<Place, std::pair<const void *, std::string>> Owners;
    for (const Generated &Each : Existing)
      for (const MarkRef &Part : Each.Blocks)
        Owners[placeOf(Part)] = {&Each, Each.Header.Name};
    std::vector<std::vector<Place>> Heads(Candidates.size());
    for (auto [Each, Own, Objection] : zip(Candidates, Heads, Objections))
      for (const Block &Part : Each.Planned && !Objection
                                   ? ArrayRef(Each.Planned->Blocks)
                                   : ArrayRef<Block>())
        if (Part.Role == Block::Head)
          Own.push_back({Each.Where.File, Part.At.Offset});
    auto Order = to_vector(seq(Candidates.size()));
    stable_sort(Order, [&](size_t A, size_t B) {
      return Heads[A].size() > Heads[B].size();
    });
    for (size_t I : Order) {
      for (const Place &Head : Heads[I])
        if (auto Owner = Owners.find(Head);
            Owner != Owners.end() && Owner->second.first != Old[I])
          Objections[I] = {Reason::AlreadyRewritten, Head,
                           "this function is part of the rewrite of '" +
                               Owner->second.second + "'"};
      for (const Place &Head :
           Objections[I] ? ArrayRef<Place>() : ArrayRef(Heads[I]))
        Owners[Head] = {&Candidates[I], Candidates[I].Name};
    }
    // The frame of a rewrite that this run leaves out stays where it is.
    for (const Generated &Each : Existing)
      for (auto [New, Objection] : zip(Candidates, Objections))
        if (!Objection && New.Planned && !Given.selects(Each.Header.Rewrite) &&
            overlaps(*New.Planned, New.Where.File, Each))
          Objection = {Reason::AlreadyRewritten, New.Where,
                       "this code is part of the rewrite '" +
                           Each.Header.Rewrite + "' of '" + Each.Header.Name +
                           "'"};
    // A body that is watched must stay as it was proved.
    for (auto [Outer, IsOut] : zip(Candidates, Objections))
      for (auto [Inner, Objection] : zip(Candidates, Objections))
        if (!IsOut && !Objection && Outer.Planned && Inner.Planned &&
            &Outer != &Inner && Outer.Where.File == Inner.Where.File &&
            watches(*Outer.Planned, Inner.Where.Offset))
          Objection = {Reason::AlreadyRewritten, Inner.Where,
                       "this code is part of the rewrite of '" + Outer.Name +
                           "'"};
  }

  /// Whether \p Planned frames a statement that is inside \p Old, or holds it.
  static bool overlaps(const Plan &Planned, StringRef File,
                       const Generated &Old) {
    return !Planned.Blocks.empty() &&
           Planned.Blocks.front().Role == Block::Inner &&
           Old.Blocks.size() > 1 && Old.first().File == File &&
           Planned.Blocks.front().At.Offset <
               Old.Blocks.back().Found->offset() &&
           Old.Blocks.front().Found->offset() < Planned.Blocks.back().At.Offset;
  }

  static bool watches(const Plan &Planned, unsigned Offset) {
    return any_of(
        zip(Planned.Blocks, drop_begin(Planned.Blocks)), [&](const auto &Pair) {
          const auto &[Opening, Closing] = Pair;
          return Closing.Role == Block::Tail && Opening.At.Offset < Offset &&
                 Offset < Closing.At.Offset;
        });
  }

  bool hasUnseenSites(const Generated &Old) const {
    return any_of(Old.Sites, [&](const MarkRef &Each) {
      return !Found.covers(placeOf(Each));
    });
  }

  /// Whether a unit that was not parsed may have another definition.
  bool mayHaveRival(const Candidate &Kernel) const {
    return any_of(Subject.Sources, [&](const std::string &Path) {
      if (Found.Seen.contains(Path))
        return false;
      StringRef Text = Files[Path].Marked.Original;
      return Text.contains(Kernel.Name) &&
             !declarationsIn(tokenise(Text, Comments::Drop), Kernel.Name)
                  .empty();
    });
  }

  /// A header gets a launcher only if other units use it.
  void chooseLinkage(LinkedCandidate &New, const Generated *Old) const {
    if (New.Exported.empty())
      return;
    LinkedCandidate Wide = std::move(New.Exported.front());
    bool WasExported = Old && is_contained(Old->Header.Options, ExportedOption);
    if (!(Wide.IsImported || (WasExported && hasUnseenSites(*Old))) ||
        !mayHave(Wide.Planned->Sites.front(), Old))
      return;
    if (!WasExported && mayHaveRival(New)) {
      New.Planned->NoSites = {Reason::UnitsDisagree, New.Where,
                              "other units launch it, and one that this run "
                              "did not parse may define it again"};
      return;
    }
    Wide.Warnings = std::move(New.Warnings);
    New = std::move(Wide);
  }

  /// An excluded file gets no new site, but keeps those that it has.
  bool mayHave(const Site &New, const Generated *Old) const {
    return Subject.mayEdit(New.Where.File) ||
           (Old && any_of(Old->Sites, [&](const MarkRef &Each) {
              return isSameSite(Each, New);
            }));
  }

  std::optional<Decline> suppressionOf(const Candidate &New) {
    if (Subject.canHoldMarks(New.Where.File) && Extents.isSuppressed(New.Where))
      return Decline{Reason::Suppressed, New.Where,
                     "a comment says to skip it"};
    if (any_of(Given.Skipped, [&](const FunctionName &Each) {
          return Each.matches(New.Where.File, New.Name);
        }))
      return Decline{Reason::Suppressed, New.Where,
                     "it is listed under 'skip'"};
    return std::nullopt;
  }

  /// A rewrite covers the callees too. What stands in the way of one matters
  /// only where the time is spent.
  std::optional<Share> timeOf(const Candidate &New, bool IsPlanned) const {
    if (!Weights)
      return std::nullopt;
    return Weights->shareAt(New.Where,
                            IsPlanned ? Heat::WithCallees : Heat::Own);
  }

  std::optional<Decline> coldnessOf(const Candidate &New,
                                    const std::optional<Decline> &Other) const {
    std::optional<Share> Time = timeOf(New, !Other);
    if (!Time || Time->Part >= Given.MinShare || (!New.Planned && !Other))
      return std::nullopt;
    return Decline{Reason::Cold, New.Where,
                   Time->Part == 0 ? "the profile has no sample of it"
                                   : "it has " + Time->str() + " of the time"};
  }

  Remark remarkFor(const Decline &Objection) {
    return {Objection.Why, Files.positionOf(Objection.Where), Objection.Text};
  }

  std::optional<Decline> objectionTo(LinkedCandidate &New,
                                     const Generated *Old) const {
    if (!New.Planned)
      return New.Declined;
    Plan &Planned = *New.Planned;
    std::optional<Decline> NoSites = Planned.NoSites;
    if (!Planned.Sites.empty())
      NoSites = {Reason::OutsideProject, Planned.Sites.front().Where,
                 "this launch is outside the project, or excluded"};
    erase_if(Planned.Sites,
             [&](const Site &Each) { return !mayHave(Each, Old); });
    bool HasUnseenSites =
        Old && Old->Header.Entry == Planned.Entry && hasUnseenSites(*Old);
    if (!Subject.canHoldMarks(New.Where.File))
      return Decline{Reason::OutsideProject, New.Where,
                     isInside(New.Where.File, Subject.Root)
                         ? "its file is not named like a source or a header"
                         : "it is defined outside '" + Subject.Root + "'"};
    if (Planned.Sites.empty() && !HasUnseenSites && Planned.NeedsSites)
      return NoSites;
    if (!Old &&
        any_of(Planned.Sites,
               [&](const Site &Each) {
                 return !Each.Edits.empty() &&
                        !Subject.Sources.contains(Each.Where.File);
               }) &&
        mayHaveRival(New))
      return Decline{Reason::UnitsDisagree, New.Where,
                     "a header launches it, and a unit that this run did not "
                     "parse may specialise or overload it"};
    if (Planned.NoBenefit && !Given.All &&
        !(Old && is_contained(Old->Header.Options, AllOption)))
      return Planned.NoBenefit;
    return Given.Exact ? Planned.Inexact : std::nullopt;
  }

  /// Whether only comments and white space lie between two offsets.
  bool isSameGap(const MarkRef &Old, const Gap &New) const {
    auto [From, To] = std::minmax({Old.Found->offset(), New.Offset});
    return tokenise(StringRef(Files[Old.File].Marked.Original).slice(From, To),
                    Comments::Drop)
        .empty();
  }

  bool isSameSite(const MarkRef &Old, const Site &New) const {
    if (Old.File != New.Where.File)
      return false;
    if (!New.Declaration.empty())
      return Old.Found->has(DeclarationOption) && isSameGap(Old, New.At) &&
             Old.Found->Header.Fingerprint == fingerprintOf(New);
    return Old.Found->Kind == Mark::Launch &&
           Old.Found->offset() == New.Edits.front().Offset;
  }

  /// What is wrong with the blocks of \p Old, or "".
  StringRef flawOf(const Generated &Old, const LinkedCandidate &New) const {
    if (!New.Fingerprints.contains(Old.Header.Fingerprint))
      return "it, or something that it uses, changed after it was rewritten";
    if (!equal(Old.Blocks, New.Planned->Blocks,
               [&](const MarkRef &A, const Block &B) {
                 return isSameGap(A, B.At);
               }))
      return "its generated code no longer stands next to it";
    if (2 * Old.Pragmas.size() != New.Planned->Pragmas.size())
      return "one of its directives is no longer spelled with HONE_PRAGMA";
    return "";
  }

  const Layout &layoutOf(const std::string &Path) {
    return Layouts
        .try_emplace(Path, Path, Files[Path].Marked.Original,
                     Given.Action != Command::Check ||
                         Given.Output == Format::SARIF)
        .first->second;
  }

  void addBlocks(const LinkedCandidate &New) {
    const Plan &Planned = *New.Planned;
    BlockHeader Header{New.Rewrite, New.Name, Planned.Entry,
                       Planned.Fingerprint, Planned.Options};
    if (Planned.NoBenefit)
      Header.Options.push_back(AllOption.str());
    // A frame must close before the next one opens at the same place.
    for (const Block &Each : Planned.Blocks)
      changes().add(New.Where.File,
                    layoutOf(New.Where.File).block(Header, Each),
                    /*InFront=*/Each.Role == Block::Tail);
    for (const Edit &Each : Planned.Pragmas)
      changes().add(New.Where.File, Each, /*InFront=*/true);
  }

  void addSite(const Site &New, const LinkedCandidate &Owner) {
    const std::string &Path = New.Where.File;
    if (!New.Declaration.empty())
      return changes().add(Path,
                           layoutOf(Path).block({Owner.Rewrite,
                                                 Owner.Name,
                                                 Owner.Planned->Entry,
                                                 fingerprintOf(New),
                                                 {DeclarationOption.str()}},
                                                {New.At, {{New.Declaration}}}));
    // The launch may now belong to another kernel, or have lost its block.
    for (const Mark &Each : Files[Path].Marked.Marks)
      if (Each.Kind == Mark::Launch &&
          Each.offset() == New.Edits.front().Offset)
        changes().drop({Path, &Each});
    for (const Edit &Each :
         fitToChevrons(New.Edits, Files[Path].Marked.Original))
      changes().add(Path, Each);
  }

  /// Makes the sites those of \p New. Returns whether it added one.
  bool updateSites(const LinkedCandidate &New, const Generated *Old,
                   Outcome &Result) {
    std::vector<Site> Missing = New.Planned->Sites;
    for (const Site &Each : Missing)
      changes().tie(Each.Where.File, New.Where.File);
    for (const MarkRef &Each :
         Old ? ArrayRef(Old->Sites) : ArrayRef<MarkRef>()) {
      // A launcher that is no longer exported is out of other units' reach.
      bool HasSameEntry = Old->Header.Entry == New.Planned->Entry &&
                          (!is_contained(Old->Header.Options, ExportedOption) ||
                           is_contained(New.Planned->Options, ExportedOption));
      auto Same = find_if(
          Missing, [&](const Site &Call) { return isSameSite(Each, Call); });
      if (HasSameEntry && Same != Missing.end() && !Each.Found->Edited &&
          !Each.Found->IsOutdated) {
        Missing.erase(Same);
      } else if (Each.Found->IsOutdated &&
                 (Each.Found->Kind == Mark::Dispatch ||
                  (HasSameEntry && Same != Missing.end()))) {
        changes().drop(Each);
      } else if (!HasSameEntry || (Found.covers(placeOf(Each)) &&
                                   !isServedElsewhere(Each, *Old))) {
        changes().drop(Each);
        changes().tie(Each.File, New.Where.File);
        markStale(Result, Each.position(),
                  "this call no longer belongs to its clone");
      }
    }
    for (const Site &Each : Missing)
      addSite(Each, New);
    return !Missing.empty();
  }

  /// Whether the marked launch \p Call is right for a namesake of \p Old.
  bool isServedElsewhere(const MarkRef &Call, const Generated &Old) const {
    return any_of(Candidates, [&](const Candidate &Other) {
      return Other.Planned && Other.Planned->Entry == Old.Header.Entry &&
             Other.Where.File != Old.first().File &&
             any_of(Other.Planned->Sites,
                    [&](const Site &Each) { return isSameSite(Call, Each); });
    });
  }

  static void markStale(Outcome &Result, Position Where, const Twine &Text) {
    Result.State = Status::Stale;
    if (!Result.Cause)
      Result.Cause = {Reason::SourceChanged, std::move(Where), Text.str()};
  }

  /// Returns whether \p Old must stay because someone edited it.
  bool isProtected(const Generated &Old, Outcome &Result) const {
    const MarkRef *Edited = Old.edited();
    if (!Edited)
      return false;
    Result.State = Status::Stale;
    Result.Cause = {Given.Force ? Reason::SourceChanged : Reason::EditedBlock,
                    Edited->position(),
                    "its generated code was edited by hand"};
    return !Given.Force;
  }

  void remove(const Generated &Old) {
    Generated Own = Old;
    erase_if(Own.Sites, [&](const MarkRef &Each) {
      return !Old.Blocks.empty() && isServedElsewhere(Each, Old);
    });
    Own.dropFrom(changes());
  }

  void decide(LinkedCandidate &New, const Generated *Old,
              const std::optional<Decline> &Objection) {
    // A template without an instantiation here may have one in another unit.
    if (!New.Planned && !Objection && !(Old && Found.IsComplete))
      return;
    Outcome &Result = Outcomes.emplace_back(New.Rewrite, New.Name,
                                            Files.positionOf(New.Where));
    Result.Origin = New.Where;
    Result.Time = timeOf(New, !Objection);
    Result.Spans.push_back(Extents.spanAt(New.Where));
    if (Old)
      append_range(Result.Spans, Extents.spansOf(*Old));
    for (const Site &Each :
         New.Planned ? ArrayRef(New.Planned->Sites) : ArrayRef<Site>()) {
      unsigned Offset = Files.positionOf(Each.Where).Offset.value_or(0);
      Result.Spans.push_back({Each.Where.File, Offset, Offset});
    }
    for (const Decline &Each : New.Warnings)
      Result.Warnings.push_back(remarkFor(Each));
    if (Old && isProtected(*Old, Result))
      return;
    if (Objection)
      Result.Cause = remarkFor(*Objection);
    if (Objection || !New.Planned) {
      if (Old) {
        markStale(Result, Result.Where, "it is no longer instantiated");
        remove(*Old);
      }
      return;
    }

    Result.Planned = New.Planned;
    Result.IsMigration = Old && Old->isOutdated();
    StringRef Flaw = Old && !Result.IsMigration ? flawOf(*Old, New) : "";
    if (!Flaw.empty())
      markStale(Result, Result.Where, Flaw);
    bool IsNew = !Old || Result.IsMigration || Result.State == Status::Stale;
    if (IsNew) {
      if (Old)
        for (const MarkRef &Each :
             concat<const MarkRef>(Old->Blocks, Old->Pragmas))
          changes().drop(Each);
      addBlocks(New);
    }
    IsNew |= updateSites(New, Old, Result);
    if (Result.State != Status::Stale)
      Result.State = IsNew ? Status::Rewritten : Status::Current;
  }

  void removeOrphan(const Generated &Old) {
    Outcome &Result = Outcomes.emplace_back(Old.Header.Rewrite, Old.Header.Name,
                                            Old.first().position());
    Result.Spans = Extents.spansOf(Old);
    if (isProtected(Old, Result))
      return;
    markStale(Result, Result.Where,
              Old.Blocks.empty()
                  ? "the block that this call needs is gone"
                  : "the code that this block was made from is gone");
    remove(Old);
  }

  const Project &Subject;
  const Survey &Found;
  const Options &Given;
  Sources &Files;
  const std::optional<Heat> &Weights;
  Outlines Extents;
  std::vector<LinkedCandidate> Candidates;
  std::vector<Generated> Existing;
  std::vector<const Generated *> Unclaimed;
  std::map<std::string, Layout> Layouts;
  std::vector<Outcome> Outcomes;
};

} // namespace

std::vector<Outcome> reconcile(const Project &Subject, const Survey &Found,
                               const Options &Given, Sources &Files,
                               const std::optional<Heat> &Weights) {
  return Reconciler(Subject, Found, Given, Files, Weights).run();
}

} // namespace hone
