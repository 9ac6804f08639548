#include "edit/Delivery.h"

#include "edit/UnifiedDiff.h"
#include "hone/rewriters/Helpers.h"
#include "project/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hone {

Delivery::Delivery(const Revision &Changes, HelperBlocks &Helpers,
                   Sources &Files, Problems &Errors)
    : Files(Files), Errors(Errors), First(Helpers.headersToWrite()),
      Last(Helpers.headersToRemove()), Groups(Changes.groups(Files)) {
  Errors.insert(Helpers.Errors.begin(), Helpers.Errors.end());
  auto IsReversible = [&](const FileChange &Each) {
    MarkedText Marked = readMarks(*Each.After);
    if (Marked.Errors.empty() &&
        Marked.Original == Files[Each.Path].Marked.Original)
      return true;
    llvm::StringRef Before = Files[Each.Path].Marked.Original;
    bool IsCR = Before.count('\r') > Before.count('\n');
    Errors.insert(
        {{Each.Path},
         IsCR ? "left alone, because its lines end in a carriage return alone; "
                "convert them to LF or CRLF"
              : "left alone, because hone could not undo its edits; this is "
                "a defect in hone"});
    return false;
  };
  erase_if(Groups, [&](ArrayRef<FileChange> Group) {
    if (Helpers.Errors.empty() && all_of(Group, IsReversible))
      return false;
    for (const FileChange &Each : Group)
      Failed.insert(Each.Path);
    return true;
  });
  if (!Failed.empty())
    Last.clear();
  if (!Failed.empty() && Groups.empty())
    First.clear();
}

std::vector<FileChange> Delivery::allChanges() const {
  std::vector<FileChange> All = First;
  for (const std::vector<FileChange> &Group : Groups)
    append_range(All, Group);
  append_range(All, Last);
  sort(All, [](const FileChange &A, const FileChange &B) {
    return A.Path < B.Path;
  });
  return All;
}

std::string Delivery::diff(StringRef Root) const {
  std::string Text;
  // The helpers are long, and the same in every project.
  std::vector<FileChange> Changes = allChanges();
  std::ranges::stable_partition(Changes, [](const FileChange &Each) {
    return sys::path::filename(Each.Path) != HelpersFileName;
  });
  for (const FileChange &Each : Changes)
    Text += unifiedDiff(relativePath(Each.Path, Root), Each.Before, Each.After);
  return Text;
}

bool Delivery::apply(ArrayRef<FileChange> Group) {
  if (Error Cause = applyChanges(Group)) {
    Errors.insert({{}, toString(std::move(Cause))});
    for (const FileChange &Each : Group)
      Failed.insert(Each.Path);
    return false;
  }
  Written += Group.size();
  return true;
}

void Delivery::writeInPlace() {
  // A shared header comes with its first user, and leaves after its last.
  for (const std::vector<FileChange> &Group : Groups)
    if (apply(to_vector_of<FileChange>(concat<const FileChange>(First, Group))))
      First.clear();
  if (Failed.empty())
    apply(to_vector_of<FileChange>(concat<const FileChange>(First, Last)));
}

void Delivery::writeCopies(StringRef Root, StringRef Folder,
                           const std::set<std::string> &Others) {
  std::map<std::string, std::optional<std::string>> Texts;
  for (const std::string &Path : Others)
    Texts[Path] = Files[Path].Text;
  for (const FileChange &Each : allChanges())
    Texts[Each.Path] = Each.After;
  for (const auto &[Path, Text] : Texts) {
    if (!Text || Failed.contains(Path))
      continue;
    std::string Copy =
        joinedPath(resolvedPath(Folder), relativePath(Path, Root));
    Error Cause =
        Texts.contains(resolvedPath(Copy))
            ? createStringError("the copy '" + shownPath(Copy) +
                                "' would replace a source; use --in-place")
            : writeOutput(Copy, *Text);
    if (Cause) {
      Errors.insert({{}, toString(std::move(Cause))});
      Failed.insert(Path);
    } else {
      ++Written;
    }
  }
}

Error writeOutput(StringRef Path, StringRef Text) {
  std::string Target = resolvedPath(Path);
  std::error_code Code =
      sys::fs::create_directories(sys::path::parent_path(Target));
  // A device or a pipe is written to, not replaced.
  if (!Code && sys::fs::exists(Path) && !sys::fs::is_regular_file(Path)) {
    raw_fd_ostream OS(Path, Code);
    if (!Code) {
      OS << Text;
      OS.close();
      Code = OS.error();
      OS.clear_error();
    }
  } else if (!Code) {
    return applyChanges({{Target, Sources()[Target].Text, Text.str()}});
  }
  return Code ? createStringError("cannot write '" + Path +
                                  "': " + Code.message())
              : Error::success();
}

} // namespace hone
