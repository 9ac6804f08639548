#include "profile/LineMap.h"

#include "edit/TextIndex.h"
#include "project/Paths.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace hone {
namespace {

/// The offsets of \p Code in the file as it is, with the blocks that frame it.
std::pair<unsigned, unsigned> withBlocks(const Skeleton::Part &Code,
                                         const MarkedText &Marked) {
  std::pair Extent{Marked.fileOffsetOf(Code.Begin),
                   Marked.fileOffsetOf(Code.End)};
  for (auto [Index, Opening] : enumerate(Marked.Marks)) {
    if (Opening.Kind != Mark::Block || Opening.offset() > Code.End ||
        !tokenise(
             StringRef(Marked.Original).slice(Opening.offset(), Code.Begin),
             Comments::Drop)
             .empty())
      continue;
    for (const Mark &Closing : drop_begin(Marked.Marks, Index + 1))
      if (Closing.Kind == Mark::Block && Closing.offset() >= Code.End &&
          Closing.Header.Entry == Opening.Header.Entry &&
          tokenise(
              StringRef(Marked.Original).slice(Code.End + 1, Closing.offset()),
              Comments::Drop)
                  .size() <= 1) {
        Extent = {std::min(Extent.first, Opening.FileOffset),
                  Closing.FileOffset +
                      StringRef(Closing.Redo.front().Text).trim().size()};
        break;
      }
  }
  return Extent;
}

/// How many components both paths end in.
size_t sharedEnd(StringRef A, StringRef B) {
  return std::distance(sys::path::rbegin(A),
                       std::mismatch(sys::path::rbegin(A), sys::path::rend(A),
                                     sys::path::rbegin(B), sys::path::rend(B))
                           .first);
}

} // namespace

LineMap::LineMap(const Profile &Measured, ArrayRef<Skeleton> Functions,
                 Sources &Files, std::vector<std::string> &Warnings)
    : Files(Files) {
  for (const Skeleton &Each : Functions) {
    ByFile[Each.Where.File].push_back(&Each);
    ByName[Each.Name].push_back(&Each);
  }
  for (const std::string &Path : make_first_range(ByFile))
    addVersions(Path);

  std::map<const Profile::Frame *, double> Weights;
  for (const Profile::Sample &Each : Measured.Samples)
    for (const Profile::Frame *Frame : Each.Stack)
      if (Frame->Line)
        Weights[Frame] += Each.Weight;
  std::map<std::string, std::vector<const Profile::Frame *>> Frames;
  for (const Profile::Frame *Each : make_first_range(Weights))
    if (const std::string *Path = fileFor(*Each))
      Frames[*Path].push_back(Each);

  for (const auto &[Path, Own] : Frames)
    if (!place(Path, Own))
      Warnings.push_back(
          "'" + shownPath(Path) +
          "' does not fit the profile's lines, so only names are "
          "used; has it changed since?");
}

bool LineMap::place(const std::string &Path,
                    ArrayRef<const Profile::Frame *> Frames) {
  // The profile may be from before the file was rewritten, or edited. Its names
  // tell which lines it means.
  std::array<size_t, 2> Agreeing{}, Astray{};
  size_t Named = 0;
  for (const Profile::Frame *Each : Frames) {
    ArrayRef<const Skeleton *> Meant = named(Each->Function);
    if (none_of(Meant, [&](auto *Some) { return Some->Where.File == Path; }))
      continue;
    ++Named;
    for (bool IsRewritten : {false, true}) {
      const Skeleton *Found = hitIn(Path, Each->Line, IsRewritten).Function;
      Agreeing[IsRewritten] += is_contained(Meant, Found);
      // Generated functions have no skeleton of their own.
      if (!IsRewritten || Files[Path].Marked.Marks.empty())
        Astray[IsRewritten] +=
            !Found || (Each->StartLine && none_of(Meant, [&](auto *Some) {
                         return startsAt(*Some, Each->StartLine);
                       }));
    }
  }
  bool IsRewritten = Agreeing[1] > Agreeing[0];
  if (Named > 0 && (Agreeing[IsRewritten] == 0 || Astray[IsRewritten] > 0))
    return false;
  for (const Profile::Frame *Each : Frames)
    Hits[Each] = hitIn(Path, Each->Line, IsRewritten);
  return true;
}

bool LineMap::startsAt(const Skeleton &Function, unsigned Line) {
  StringRef Text = Files[Function.Where.File].Marked.Original;
  unsigned First = Text.take_front(Function.Whole.Begin).count('\n') + 1;
  return First <= Line &&
         Line <=
             First +
                 Text.slice(Function.Whole.Begin, Function.Body).count('\n');
}

void LineMap::addVersions(const std::string &Path) {
  for (const Mark &Each : Files[Path].Marked.Marks)
    for (const RawToken &Word : tokenise(Each.Body, Comments::Drop))
      if (Word.Text.starts_with(Each.Header.Name + "_") &&
          !ByName.contains(Word.Text))
        copy_if(
            ByFile[Path], std::back_inserter(ByName[Word.Text]),
            [&](const Skeleton *Own) { return Own->Name == Each.Header.Name; });
}

ArrayRef<const Skeleton *> LineMap::named(StringRef Name) const {
  auto Found = ByName.find(Name);
  if (Found == ByName.end())
    return {};
  return Found->second;
}

/// The program may have been built in another folder.
const std::string *LineMap::fileFor(const Profile::Frame &Frame) const {
  std::string Spelled = joinedPath("", Frame.File);
  const std::string *Best = nullptr;
  std::pair<size_t, bool> BestFit{0, true};
  for (const std::string &Path : make_first_range(ByFile))
    if (size_t Shared = sharedEnd(Path, Spelled)) {
      std::pair Fit{Shared, any_of(named(Frame.Function), [&](auto *Own) {
                      return Own->Where.File == Path;
                    })};
      if (Fit > BestFit)
        std::tie(Best, BestFit) = std::pair(&Path, Fit);
    }
  // A library may have a file of the same name.
  return BestFit.first == 1 && named(Frame.Function).empty() ? nullptr : Best;
}

LineMap::Hit LineMap::hitIn(const std::string &Path, unsigned Line,
                            bool IsRewritten) {
  const SourceFile &File = Files[Path];
  ArrayRef<const Skeleton *> Functions = ByFile[Path];
  if (!Extents.contains({&Functions.front()->Whole, IsRewritten})) {
    TextIndex Index(IsRewritten ? *File.Text : File.Marked.Original);
    auto Add = [&](const Skeleton::Part &Code) {
      auto [Begin, End] = IsRewritten ? withBlocks(Code, File.Marked)
                                      : std::pair(Code.Begin, Code.End);
      Extents[{&Code, IsRewritten}] = {Index.lineOf(Begin) + 1,
                                       Index.lineOf(End) + 1};
    };
    for (const Skeleton *Each : Functions) {
      Add(Each->Whole);
      for_each(Each->Parts, Add);
    }
  }
  auto Holds = [&](const Skeleton::Part &Code) {
    auto [First, Last] = Extents[{&Code, IsRewritten}];
    return First <= Line && Line <= Last;
  };
  Hit Found;
  for (const Skeleton *Each : Functions)
    if (Holds(Each->Whole))
      Found.Function = Each;
  for (const Skeleton::Part &Each : Found.Function
                                        ? ArrayRef(Found.Function->Parts)
                                        : ArrayRef<Skeleton::Part>())
    if (Holds(Each))
      Found.Parts.push_back(&Each);
  return Found;
}

} // namespace hone
