// A folder of files for one test.

#ifndef HONE_TESTS_SCRATCHFOLDER_H
#define HONE_TESTS_SCRATCHFOLDER_H

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FileSystem.h"

#include <catch2/catch.hpp>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

namespace hone {

/// Starts empty, and is removed with all it holds. Names are relative to it.
class ScratchFolder {
public:
  ScratchFolder() {
    llvm::SmallString<128> Made;
    REQUIRE_FALSE(llvm::sys::fs::createUniqueDirectory("hone-test", Made));
    Root = std::filesystem::canonical(std::string(Made));
  }
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder() {
    std::error_code Ignored;
    std::filesystem::remove_all(Root, Ignored);
  }

  /// Absolute, and without symbolic links.
  const std::string &path() const { return Root; }
  std::string path(llvm::StringRef Name) const {
    return Root + "/" + Name.str();
  }

  /// Creates or replaces a file, and any folders above it. Returns its path.
  std::string write(llvm::StringRef Name, llvm::StringRef Bytes) const {
    std::filesystem::path Path = path(Name);
    std::filesystem::create_directories(Path.parent_path());
    std::ofstream File(Path, std::ios::binary);
    if (!File.write(Bytes.data(), Bytes.size()).flush())
      FAIL("cannot write " << Path);
    return Path;
  }

  /// The bytes of a file, if it exists.
  std::optional<std::string> read(llvm::StringRef Name) const {
    std::ifstream File(path(Name), std::ios::binary);
    if (!File)
      return std::nullopt;
    return std::string(std::istreambuf_iterator<char>(File), {});
  }

  /// The sorted names of all files and folders, at any depth.
  std::vector<std::string> list() const {
    std::vector<std::string> Names;
    for (const auto &Entry :
         std::filesystem::recursive_directory_iterator(Root))
      Names.push_back(Entry.path().lexically_relative(Root));
    std::ranges::sort(Names);
    return Names;
  }

private:
  std::string Root;
};

} // namespace hone

#endif
