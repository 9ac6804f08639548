#include "OriginalFiles.h"

#include "hone/rewriters/Marks.h"

using namespace llvm;

namespace hone {
namespace {

class TextFile : public vfs::File {
public:
  TextFile(const vfs::Status &OnDisk, std::string Text)
      : Info(vfs::Status::copyWithNewSize(OnDisk, Text.size())),
        Text(std::move(Text)) {}

  ErrorOr<vfs::Status> status() override { return Info; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t,
                                                   bool, bool) override {
    return MemoryBuffer::getMemBufferCopy(Text, Name);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status Info;
  std::string Text;
};

/// Clang's driver also looks at programs and libraries, which are not worth
/// reading.
bool mayBeSource(const vfs::Status &Info) {
  return Info.isRegularFile() && Info.getSize() < (16U << 20);
}

} // namespace

ErrorOr<vfs::Status> OriginalFiles::status(const Twine &Path) {
  ErrorOr<vfs::Status> Info = ProxyFileSystem::status(Path);
  if (!Info || !mayBeSource(*Info))
    return Info;
  auto File = openFileForRead(Path);
  return File ? (*File)->status() : Info;
}

ErrorOr<std::unique_ptr<vfs::File>>
OriginalFiles::openFileForRead(const Twine &Path) {
  auto File = ProxyFileSystem::openFileForRead(Path);
  if (!File)
    return File;
  ErrorOr<vfs::Status> Info = (*File)->status();
  if (!Info || !mayBeSource(*Info))
    return File;
  auto Buffer = (*File)->getBuffer(Path);
  if (!Buffer)
    return Buffer.getError();
  MarkedText Marked = readMarks((*Buffer)->getBuffer());
  if (SmallString<256> Real; !Marked.Errors.empty() && !getRealPath(Path, Real))
    Damaged.emplace(Real);
  return std::make_unique<TextFile>(*Info, std::move(Marked.Original));
}

} // namespace hone
