#include "edit/Generated.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hone {
namespace {

void addBlocks(const std::string &Path, Sources &Files,
               std::vector<Generated> &All,
               function_ref<bool(const Mark &)> IsWanted) {
  size_t First = All.size();
  for (const Mark &Each : Files[Path].Marked.Marks) {
    if (Each.isSite() || Each.Header.Rewrite == HelpersBlock || !IsWanted(Each))
      continue;
    auto Same = std::find_if(
        All.begin() + First, All.end(), [&](const Generated &Other) {
          return Other.Header.Entry == Each.Header.Entry &&
                 Other.Header.Fingerprint == Each.Header.Fingerprint;
        });
    Generated &Group =
        Same == All.end() ? All.emplace_back(Each.Header) : *Same;
    (Each.Kind == Mark::Pragma ? Group.Pragmas : Group.Blocks)
        .push_back({Path, &Each});
  }
}

/// The groups that \p Call may lead to: one in its own file, or else all that
/// it could include.
std::vector<Generated *> ownersOf(const MarkRef &Call,
                                  MutableArrayRef<Generated> All) {
  std::vector<Generated *> Near, Far;
  for (Generated &Each : All)
    if (Each.Header.Entry == Call.Found->Header.Entry && !Each.Blocks.empty() &&
        (Call.Found->Kind != Mark::Block ||
         Each.first().Found->has(ExportedOption)))
      (Each.first().File == Call.File ? Near : Far).push_back(&Each);
  if (Near.empty())
    return Call.Found->Kind == Mark::Dispatch ? Near : Far;
  auto Distance = [&](const Generated *Each) {
    return AbsoluteDifference(Each->Blocks.back().Found->offset(),
                              Call.Found->offset());
  };
  return {*min_element(
      Near, [&](auto *A, auto *B) { return Distance(A) < Distance(B); })};
}

bool hasBlockFor(const Mark &Call, const MarkedText &Marked) {
  return any_of(Marked.Marks, [&](const Mark &Each) {
    return !Each.isSite() && Each.Header.Entry == Call.Header.Entry;
  });
}

} // namespace

const MarkRef *Generated::edited() const {
  for (const MarkRef &Each : concat<const MarkRef>(Blocks, Sites))
    if (Each.Found->Edited)
      return &Each;
  return nullptr;
}

void Generated::dropFrom(Revision &Changes) const {
  for (const MarkRef &Each : concat<const MarkRef>(Blocks, Sites, Pragmas)) {
    Changes.drop(Each);
    Changes.tie(Each.File, first().File);
  }
}

std::vector<Generated> generatedIn(const std::set<std::string> &Paths,
                                   const Project &Subject, Sources &Files) {
  std::vector<Generated> All;
  std::set<std::string> Declared;
  for (const std::string &Path : Paths) {
    addBlocks(Path, Files, All, [](const Mark &) { return true; });
    for (const Mark &Each : Files[Path].Marked.Marks)
      if (Each.has(DeclarationOption))
        Declared.insert(Each.Header.Entry);
  }
  std::set<std::string> Searched = Paths;
  if (!All.empty() || !Declared.empty())
    Searched.merge(Subject.markedFiles());
  for (const std::string &Path : Searched)
    if (!Paths.contains(Path) && Files[Path].isUsable())
      addBlocks(Path, Files, All, [&](const Mark &Each) {
        return Each.has(ExportedOption) && Declared.contains(Each.Header.Entry);
      });

  std::vector<Generated> Strays;
  for (const std::string &Path : Searched) {
    const SourceFile &File = Files[Path];
    bool IsGiven = Paths.contains(Path);
    for (const Mark &Each :
         File.isUsable() ? ArrayRef(File.Marked.Marks) : ArrayRef<Mark>()) {
      if (!Each.isSite())
        continue;
      std::vector<Generated *> Owners = ownersOf({Path, &Each}, All);
      if (!IsGiven && hasBlockFor(Each, File.Marked))
        erase_if(Owners,
                 [&](Generated *Owner) { return Owner->first().File != Path; });
      for (Generated *Owner : Owners)
        Owner->Sites.push_back({Path, &Each});
      if (Owners.empty() && IsGiven)
        Strays.push_back({Each.Header, {}, {{Path, &Each}}});
    }
  }
  append_range(All, Strays);
  return All;
}

} // namespace hone
