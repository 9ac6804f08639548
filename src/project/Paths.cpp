#include "project/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>

using namespace llvm;
namespace fs = std::filesystem;

namespace hone {

std::string resolvedPath(StringRef Path) {
  std::error_code Error;
  fs::path Absolute = fs::absolute(Path.str(), Error);
  fs::path Resolved = fs::weakly_canonical(Absolute, Error);
  return Error ? Absolute.lexically_normal() : Resolved;
}

std::string joinedPath(StringRef Folder, StringRef Name) {
  return (fs::path(Folder.str()) / Name.str()).lexically_normal();
}

std::string relativePath(StringRef Path, StringRef From) {
  return fs::path(Path.str()).lexically_relative(From.str());
}

bool isInside(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.starts_with("/"));
}

std::optional<std::string> checkoutAround(StringRef Folder) {
  for (; !Folder.empty(); Folder = sys::path::parent_path(Folder))
    if (sys::fs::exists(Folder + "/.git"))
      return Folder.str();
  return std::nullopt;
}

std::string shownPath(StringRef Path) {
  return reportedPath(Path, resolvedPath("."));
}

std::string reportedPath(StringRef Path, StringRef Root) {
  return isInside(Path, Root) ? relativePath(Path, Root) : Path.str();
}

Regex patternOf(StringRef Glob) {
  std::string Pattern = "^";
  while (!Glob.empty())
    if (Glob.consume_front("**/")) {
      Pattern += "(.*/)?";
    } else if (Glob.consume_front("**")) {
      Pattern += ".*";
    } else {
      Pattern +=
          Glob.front() == '*' ? "[^/]*" : Regex::escape(Glob.take_front());
      Glob = Glob.drop_front();
    }
  return {Pattern + "$"};
}

std::string uriEscaped(StringRef Path) {
  std::string Result;
  for (char C : Path)
    Result += isAlnum(C) || StringRef("/-._~").contains(C)
                  ? std::string(1, C)
                  : "%" + toHex(StringRef(&C, 1));
  return Result;
}

bool hasSourceExtension(StringRef Path) {
  return is_contained(
      {".c", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".cppm", ".ixx"},
      sys::path::extension(Path).lower());
}

bool hasHeaderExtension(StringRef Path) {
  return is_contained({".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".hcu",
                       ".inc", ".inl", ".ipp", ".tcc", ".tpp", ".txx", ".def",
                       ".impl"},
                      sys::path::extension(Path).lower());
}

} // namespace hone
