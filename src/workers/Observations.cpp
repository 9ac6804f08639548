#include "workers/Observations.h"

#include "project/Unsaved.h"

#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace hone {
namespace {

class TextFile : public vfs::File {
public:
  TextFile(vfs::Status Info, StringRef Text)
      : Info(std::move(Info)), Text(Text) {}

  ErrorOr<vfs::Status> status() override { return Info; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t,
                                                   bool, bool) override {
    return MemoryBuffer::getMemBufferCopy(Text, Name);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status Info;
  StringRef Text;
};

struct Content {
  ErrorOr<vfs::Status> Info;
  std::unique_ptr<MemoryBuffer> Text;

  explicit Content(const std::string &Path)
      : Info(vfs::getRealFileSystem()->status(Path)) {
    if (const std::string *Unsaved = unsavedTextOf(Path)) {
      Text = MemoryBuffer::getMemBuffer(*Unsaved);
      return;
    }
    // Clang's driver also looks at programs and libraries, which are not worth
    // reading.
    if (Info && Info->isRegularFile() && Info->getSize() < (16U << 20))
      if (auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                              /*RequiresNullTerminator=*/false,
                                              /*IsVolatile=*/true))
        Text = std::move(*Buffer);
  }

  uint64_t hash() const {
    if (Text)
      return xxh3_64bits(Text->getBuffer());
    if (!Info || Info->isDirectory())
      return Info ? 1 : 0;
    return Info->getSize() +
           Info->getLastModificationTime().time_since_epoch().count();
  }
};

} // namespace

uint64_t ask(const Question &Again) {
  if (Again.Kind == Question::Content)
    return Content(Again.Path).hash();
  if (SmallString<256> Real; Again.Kind == Question::RealPath)
    return sys::fs::real_path(Again.Path, Real) ? 0 : xxh3_64bits(Real);
  uint64_t Sum = 0;
  std::error_code Error;
  for (sys::fs::directory_iterator Entry(Again.Path, Error), End;
       Entry != End && !Error; Entry.increment(Error))
    Sum += xxh3_64bits(Entry->path());
  return Sum;
}

std::string ObservedFiles::absolute(const Twine &Path) const {
  SmallString<256> Result;
  Path.toVector(Result);
  return makeAbsolute(Result) ? Path.str() : std::string(Result);
}

const ObservedFiles::Source *ObservedFiles::read(const Twine &Path) {
  auto [Known, IsNew] = Sources.try_emplace(absolute(Path));
  auto &[Name, Found] = *Known;
  if (IsNew) {
    Content Now(Name);
    Seen[{Question::Content, Name}] = Now.hash();
    if (Now.Text) {
      std::string Text = shown(Name, Now.Text->getBuffer());
      Found = {vfs::Status::copyWithNewSize(*Now.Info, Text.size()),
               std::move(Text)};
    }
  }
  return Found ? &*Found : nullptr;
}

ErrorOr<vfs::Status> ObservedFiles::status(const Twine &Path) {
  if (const Source *Found = read(Path))
    return vfs::Status::copyWithNewName(Found->Info, Path);
  return ProxyFileSystem::status(Path);
}

ErrorOr<std::unique_ptr<vfs::File>>
ObservedFiles::openFileForRead(const Twine &Path) {
  if (const Source *Found = read(Path))
    return std::make_unique<TextFile>(*status(Path), Found->Text);
  return ProxyFileSystem::openFileForRead(Path);
}

vfs::directory_iterator ObservedFiles::dir_begin(const Twine &Folder,
                                                 std::error_code &Error) {
  Question Asked{Question::Listing, absolute(Folder)};
  Seen.emplace(Asked, ask(Asked));
  return ProxyFileSystem::dir_begin(Folder, Error);
}

std::error_code ObservedFiles::getRealPath(const Twine &Path,
                                           SmallVectorImpl<char> &Real) {
  std::error_code Error = ProxyFileSystem::getRealPath(Path, Real);
  Seen[{Question::RealPath, absolute(Path)}] =
      Error ? 0 : xxh3_64bits(StringRef(Real.data(), Real.size()));
  return Error;
}

} // namespace hone
