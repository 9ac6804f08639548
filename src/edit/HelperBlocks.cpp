#include "edit/HelperBlocks.h"

#include "edit/Layout.h"
#include "hone/analyses/Tokens.h"
#include "hone/rewriters/Helpers.h"
#include "project/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hone {
namespace {

constexpr StringLiteral InlineOption = "--inline-helpers";

bool isHelpers(const Mark &Each) {
  return Each.Kind == Mark::Block && Each.Header.Rewrite == HelpersBlock;
}

/// The shared header that the helpers' block \p Old includes, or "".
std::string headerOf(const MarkRef &Old) {
  StringRef Name = StringRef(Old.Found->Body).trim();
  if (!isHelpers(*Old.Found) || !Name.consume_front("#") ||
      !Name.ltrim().starts_with("include"))
    return "";
  return joinedPath(sys::path::parent_path(Old.File),
                    Name.split('"').second.split('"').first);
}

bool hasBody(const Mark &Old, StringRef Body) {
  return !Old.Edited && !Old.IsOutdated &&
         withoutFormatting(Old.Body, Comments::Drop) ==
             withoutFormatting(Body, Comments::Drop);
}

/// The first block of a text that needs helpers, and which.
struct Demand {
  std::optional<unsigned> Offset;
  HelperParts Parts{false, false, false, false};

  explicit Demand(StringRef Text) {
    for (const Mark &Each : readMarks(Text).Marks)
      if (Each.Kind == Mark::Block && !isHelpers(Each)) {
        Offset = Offset.value_or(Each.offset());
        Parts.Launches |= helpersFor(Each.Body).Launches;
        Parts.Loops |= helpersFor(Each.Body).Loops;
        Parts.Tiles |= helpersFor(Each.Body).Tiles;
        Parts.Threads |= helpersFor(Each.Body).Threads;
      }
  }
};

} // namespace

void HelperBlocks::reportStale(const Position &Where, Reason Why,
                               StringRef Text) {
  Stale.push_back({HelpersBlock.str(), HelpersFileName.str(), Where,
                   Status::Stale, Remark{Why, Where, Text.str()}});
}

bool HelperBlocks::mayDrop(const MarkRef &Old) {
  if (!Old.Found->Edited || Given.Force)
    return true;
  reportStale(Old.position(), Reason::EditedBlock,
              "its generated code was edited by hand");
  return false;
}

void HelperBlocks::removeIfUnused(const std::string &Path) {
  if (sys::path::filename(Path) == HelpersFileName) {
    Released.insert(Path);
    return;
  }
  if (Demand(Changes.textOf(Path, Files)).Offset)
    return;
  for (const Mark &Each : Files[Path].Marked.Marks)
    if (MarkRef Old{Path, &Each}; isHelpers(Each) && mayDrop(Old)) {
      Changes.drop(Old);
      Released.insert(headerOf(Old));
    }
}

void HelperBlocks::update(const std::string &Path, bool ThroughLink) {
  const MarkedText &Marked = Files[Path].Marked;
  bool WasChanged = Changes.textOf(Path, Files) != Files[Path].Text;
  Demand Wanted(Changes.textOf(Path, Files));
  if (!Wanted.Offset) {
    removeIfUnused(Path);
    if (!WasChanged && Changes.textOf(Path, Files) != Files[Path].Text)
      reportStale({Path, Marked.Marks.front().FileOffset},
                  Reason::SourceChanged, "nothing in this file needs it");
    return;
  }

  // What an earlier run chose stays, so that a run from elsewhere changes
  // nothing.
  BlockHeader Header{HelpersBlock.str()};
  std::string Shared = joinedPath(Subject.Root, HelpersFileName);
  auto Olds = make_filter_range(Marked.Marks, isHelpers);
  bool IsInline = Given.InlineHelpers;
  for (const Mark &Each : Olds) {
    IsInline |= is_contained(Each.Header.Options, InlineOption);
    if (std::string Old = headerOf({Path, &Each});
        isInside(Old, Subject.Root) && sys::fs::exists(Old))
      Shared = Old;
  }
  IsInline |= Given.CreatesNoFiles && !sys::fs::exists(Shared);
  if (IsInline)
    Header.Options.push_back(InlineOption.str());
  // A header may be installed without the rest of the project.
  IsInline |= ThroughLink ||
              !(hasSourceExtension(Path) || Subject.Sources.contains(Path));
  std::string Body =
      IsInline ? helpersText(Wanted.Parts)
               : "#include \"" +
                     relativePath(Shared, sys::path::parent_path(Path)) + "\"";
  if (!IsInline)
    Needed.insert(Shared);

  Gap At = gapForHelpers(Marked.Original);
  bool HasBlock = false;
  for (const Mark &Each : Olds) {
    MarkRef Old{Path, &Each};
    if ((!HasBlock && hasBody(Each, Body) && Each.offset() <= *Wanted.Offset) ||
        !mayDrop(Old)) {
      HasBlock = true;
      continue;
    }
    Changes.drop(Old);
    Released.insert(headerOf(Old));
  }
  if (!HasBlock)
    Changes.add(Path, markBlock(Header, Body, At, lineEndOf(Marked.Original)),
                /*InFront=*/true);
  if (!WasChanged && Changes.textOf(Path, Files) != Files[Path].Text)
    reportStale(Files.positionOf({Path, At.Offset}), Reason::SourceChanged,
                "this file's helpers are missing, misplaced or out of date");
}

std::vector<FileChange> HelperBlocks::headersToWrite() {
  std::vector<FileChange> Result;
  std::string Body = helpersText();
  for (const std::string &Path : Needed) {
    const SourceFile &File = Files[Path];
    const MarkedText &Marked = File.Marked;
    if (sys::fs::exists(Path) && !Files.checkUsable(Path, Errors))
      continue;
    if (File.Text && Marked.Marks.empty()) {
      Errors.insert({{Path},
                     "hone needs this name for its helpers; rename the file, "
                     "or pass --inline-helpers"});
      continue;
    }
    if (File.Text && (hasBody(Marked.Marks.front(), Body) ||
                      !mayDrop({Path, &Marked.Marks.front()})))
      continue;
    Edit Fresh = markBlock({HelpersBlock.str()}, Body, {Gap::Top},
                           lineEndOf(File.Text.value_or("")));
    // The block stands alone, but for a licence that someone put around it.
    if (File.Text)
      Fresh.Offset = Marked.Marks.front().offset();
    std::string Text = applyEdits(Marked.Original, {Fresh});
    Result.push_back(
        {Path, File.Text, (StringRef(Text).rtrim() + lineEndOf(Text)).str()});
    if (File.Text || Changes.changedFiles(Files).empty())
      reportStale({Path}, Reason::SourceChanged,
                  File.Text ? "it is out of date" : "it is missing");
  }
  return Result;
}

std::vector<FileChange> HelperBlocks::headersToRemove() {
  std::set<std::string> Unused;
  for (const std::string &Path : Released)
    if (!Needed.contains(Path) && isInside(Path, Subject.Root) &&
        Files[Path].isUsable() && Files[Path].Marked.Marks.size() == 1 &&
        StringRef(Files[Path].Marked.Original).trim().empty())
      Unused.insert(Path);
  if (Unused.empty() || Given.CreatesNoFiles)
    return {};
  for (const std::string &Path : Subject.markedFiles()) {
    if (!Files[Path].isUsable())
      return {};
    for (const Mark &Each : Files[Path].Marked.Marks)
      if (Changes.keeps(Each))
        Unused.erase(headerOf({Path, &Each}));
  }
  std::vector<FileChange> Result;
  for (const std::string &Path : Unused)
    if (mayDrop({Path, &Files[Path].Marked.Marks.front()}))
      Result.push_back({Path, Files[Path].Text});
  return Result;
}

} // namespace hone
