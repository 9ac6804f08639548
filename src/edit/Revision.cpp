#include "edit/Revision.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hone {

void Revision::drop(const MarkRef &Old) {
  Dropped.insert(Old.Found);
  Touched.try_emplace(Old.File);
}

void Revision::add(const std::string &File, Edit New, bool InFront) {
  (InFront ? Touched[File].Front : Touched[File].Back)
      .push_back(std::move(New));
}

std::string Revision::leaderOf(std::string File) const {
  while (Leaders.contains(File))
    File = Leaders.at(File);
  return File;
}

void Revision::tie(const std::string &A, const std::string &B) {
  if (leaderOf(A) != leaderOf(B))
    Leaders.emplace(leaderOf(A), leaderOf(B));
}

void Revision::merge(const Revision &Other) {
  Dropped.insert(Other.Dropped.begin(), Other.Dropped.end());
  for (const auto &[File, New] : Other.Touched) {
    append_range(Touched[File].Front, New.Front);
    append_range(Touched[File].Back, New.Back);
  }
  for (const auto &[File, Leader] : Other.Leaders)
    tie(File, Leader);
}

std::string Revision::textOf(const std::string &File, Sources &Files) const {
  const MarkedText &Marked = Files[File].Marked;
  Additions New = Touched.contains(File) ? Touched.at(File) : Additions();
  std::vector<Edit> Edits = std::move(New.Front);
  for (const Mark &Each : Marked.Marks)
    if (keeps(Each))
      append_range(Edits, Each.Redo);
  append_range(Edits, New.Back);
  return applyEdits(Marked.Original, std::move(Edits));
}

std::set<std::string> Revision::changedFiles(Sources &Files) const {
  std::set<std::string> Changed;
  for (const auto &[File, New] : Touched)
    if (textOf(File, Files) != Files[File].Text)
      Changed.insert(File);
  return Changed;
}

std::vector<std::vector<FileChange>> Revision::groups(Sources &Files) const {
  std::map<std::string, std::vector<FileChange>> ByLeader;
  for (const std::string &File : changedFiles(Files))
    ByLeader[leaderOf(File)].push_back(
        {File, Files[File].Text, textOf(File, Files)});
  auto Groups = make_second_range(ByLeader);
  return {Groups.begin(), Groups.end()};
}

} // namespace hone
