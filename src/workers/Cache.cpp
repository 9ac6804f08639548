#include "workers/Cache.h"

#include "project/Paths.h"
#include "workers/Archive.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace hone {
namespace {

struct Entry {
  std::string Key;
  Observations Seen;
  std::string Result;
};

/// LLVM prunes only files with this prefix.
std::string pathOf(StringRef Folder, StringRef Key) {
  return joinedPath(
      Folder, "llvmcache-" + utohexstr(xxh3_64bits(Key), /*LowerCase=*/true));
}

/// Any other build of hone may lay entries out differently, or find more.
uint64_t hashOfProgram() {
  auto Self = MemoryBuffer::getFile("/proc/self/exe", /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  return Self ? xxh3_64bits((*Self)->getBuffer()) ^
                    xxh3_64bits(LLVM_VERSION_STRING)
              : 0;
}

} // namespace

Cache::Cache(const Options &Given) : IsRequired(Given.Shard.has_value()) {
  if (SmallString<128> Home; !Given.CacheDir.empty())
    Own = resolvedPath(Given.CacheDir);
  else if (!Given.NoCache && sys::path::cache_directory(Home))
    Own = joinedPath(Home, "hone");
  if (!Own.empty())
    Readable.push_back(Own);
  for (const std::string &Folder : Given.Merged)
    Readable.push_back(resolvedPath(Folder));
  if (!Readable.empty())
    Program = hashOfProgram();
}

bool Cache::stillHolds(const Observations &Seen) {
  return all_of(Seen, [&](const auto &Each) {
    auto [Known, IsNew] = Now.try_emplace(Each.first);
    if (IsNew)
      Known->second = ask(Each.first);
    return Known->second == Each.second;
  });
}

std::optional<std::string> Cache::load(StringRef Key) {
  for (const std::string &Folder : Readable) {
    auto File = MemoryBuffer::getFile(pathOf(Folder, Key), /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false,
                                      /*IsVolatile=*/true);
    if (!File || !Program)
      continue;
    archive::Reader In{(*File)->getBuffer()};
    if (auto Sum = In.next<uint64_t>();
        Sum != (xxh3_64bits(In.Bytes) ^ Program))
      continue;
    if (auto Found = In.next<Entry>();
        Found.Key == Key && stillHolds(Found.Seen))
      return std::move(Found.Result);
  }
  return std::nullopt;
}

Error Cache::store(StringRef Key, const Observations &Seen, StringRef Result) {
  if (Own.empty())
    return Error::success();
  std::string Bytes = serialise(Entry{Key.str(), Seen, Result.str()}),
              Path = pathOf(Own, Key);
  SmallString<128> Temporary;
  int File = -1;
  std::error_code Code = sys::fs::create_directories(Own);
  if (!Code)
    Code = sys::fs::createUniqueFile(Path + "-%%%%%%%%", File, Temporary);
  if (!Code) {
    raw_fd_ostream OS(File, /*shouldClose=*/true);
    OS << serialise(xxh3_64bits(Bytes) ^ Program) << Bytes;
    OS.close();
    Code = OS.has_error() ? OS.error() : sys::fs::rename(Temporary, Path);
    OS.clear_error();
    if (Code)
      std::ignore = sys::fs::remove(Temporary);
  }
  if (Code && IsRequired)
    return createStringError("cannot write to '" + Own +
                             "': " + Code.message());
  return Error::success();
}

void Cache::prune() const {
  CachePruningPolicy Policy;
  Policy.Expiration = std::chrono::days(30);
  Policy.MaxSizeBytes = 4ULL << 30;
  Policy.MaxSizePercentageOfAvailableSpace = 100;
  if (!Own.empty() && !IsRequired)
    pruneCache(Own, Policy);
}

} // namespace hone
