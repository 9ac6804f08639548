#include "Support.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace hone {

std::string resolvePath(StringRef Directory, StringRef Path) {
  SmallString<256> Written(sys::path::is_absolute(Path) ? "" : Directory);
  sys::path::append(Written, Path);
  // This fails only without a current folder; then so does opening the path.
  std::ignore = sys::fs::make_absolute(Written);

  SmallString<256> Plain(Written), Real;
  sys::path::remove_dots(Plain, /*remove_dot_dot=*/true);
  // After a symbolic link, `..` does not lead where the spelling suggests.
  if (Plain != Written && !sys::fs::equivalent(Plain, Written) &&
      !sys::fs::real_path(Written, Real))
    return std::string(Real);
  return std::string(Plain);
}

std::vector<std::string> installPrefixes(StringRef Directory,
                                         StringRef Program) {
  if (Program.empty())
    return {};
  ErrorOr<std::string> Found = sys::findProgramByName(Program);
  if (!Found)
    return {};
  std::string Named = resolvePath(Directory, *Found);
  SmallString<256> Real;
  if (sys::fs::real_path(Named, Real))
    return {};
  auto PrefixOf = [](StringRef Path) {
    return sys::path::parent_path(sys::path::parent_path(Path)).str();
  };
  return {PrefixOf(Named), PrefixOf(Real)};
}

Expected<std::string> readText(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createStringError("cannot read " + Path + ": " +
                             Buffer.getError().message());
  StringRef Text = (*Buffer)->getBuffer();
  ArrayRef<char> Bytes(Text.data(), Text.size());
  std::string Converted;
  if (hasUTF16ByteOrderMark(Bytes) &&
      convertUTF16ToUTF8String(Bytes, Converted))
    return Converted;
  Text.consume_front("\xEF\xBB\xBF");
  return Text.str();
}

} // namespace hone
