#include "frontend/BuiltinHeaders.h"

namespace hone {
namespace {

/// The files of the folder `builtin`.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> Embedded[] = {
#include "builtin.inc"
};

} // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> builtinHeaders() {
  auto Files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (auto [Name, Text] : Embedded)
    Files->addFile("/hone-builtin/" + Name, 0,
                   llvm::MemoryBuffer::getMemBuffer(Text));
  return Files;
}

} // namespace hone
