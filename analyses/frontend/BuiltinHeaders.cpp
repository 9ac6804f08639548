#include "frontend/BuiltinHeaders.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace hone {
namespace {

/// The files of the folder `builtin`.
constexpr std::pair<StringLiteral, StringLiteral> Embedded[] = {
#include "builtin.inc"
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem> builtinHeaders(const ClangCommand &Command,
                                                   StringRef ClangHeaders) {
  auto Files = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  for (auto [Name, Text] : Embedded)
    Files->addFile("/hone-builtin/" + Name, 0,
                   MemoryBuffer::getMemBuffer(Text));
  auto Link = [&](const Twine &Path, const Twine &Target) {
    Files->addFile(Path, 0,
                   MemoryBuffer::getMemBufferCopy(
                       ("#include \"" + Target + "\"\n").str()));
  };
  // Clang's wrapper includes "cuda.h", and looks beside itself first. That
  // keeps a project's header of this name from standing in for the toolkit's.
  for (StringRef Each : Command.Arguments)
    if (Each.consume_front("--cuda-path="))
      Link(ClangHeaders + "/cuda.h", Each + "/include/cuda.h");
  // With all of GCC's folder, Clang's #include_next would lead into it.
  std::error_code Code;
  for (sys::fs::directory_iterator Each(Command.CompilerHeaders, Code), End;
       Each != End && !Code; Each.increment(Code))
    if (StringRef Name = sys::path::filename(Each->path());
        Name.ends_with(".h") && !sys::fs::exists(ClangHeaders + "/" + Name))
      Link(BuiltinFolder + "/" + Name, Each->path());
  return Files;
}

} // namespace hone
