// libFuzzer's entry to the parsers that hone has of its own. An input's first
// byte chooses one.

#include "cli/ConfigFile.h"
#include "hone/compile_commands/Translate.h"
#include "hone/rewriters/Marks.h"
#include "lsp/Server.h"
#include "profile/Profile.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace hone;

static void require(bool Holds, const char *What) {
  if (!Holds)
    report_fatal_error(What);
}

static std::vector<std::string> linesOf(StringRef Text) {
  auto Lines = split(Text, '\n');
  return {Lines.begin(), Lines.end()};
}

static void readOwnCommand(StringRef Text) {
  consumeError(parseOptions(linesOf(Text)).takeError());
}

static void readCompilerCommand(StringRef Text) {
  // A response file is named by a path, which must not lead to a device.
  if (!Text.contains("dev") && !Text.contains("proc"))
    consumeError(
        translate({"/absent", "/absent/a.cu", linesOf(Text)}).takeError());
}

static void readMarkers(StringRef Text) {
  MarkedText Marked = readMarks(Text);
  if (!Marked.Errors.empty())
    return;
  std::vector<Edit> Redo;
  for (const Mark &Each : Marked.Marks)
    append_range(Redo, Each.Redo);
  require(applyEdits(Marked.Original, Redo) == Text,
          "the marks and the original do not add up to the text");
}

static void readConfiguration(StringRef Text) {
  auto Parse = [](StringRef Some) {
    return expectedToOptional(
        parseConfig(Some, "/absent/.hone.yaml", Command::Check));
  };
  std::optional<Options> Before = Parse(Text);
  std::optional<std::string> Longer =
      Before ? expectedToOptional(withSkipped(Text, {"a.c:f"})) : std::nullopt;
  if (!Longer)
    return;
  std::optional<Options> After = Parse(*Longer);
  require(After && After->Excluded == Before->Excluded &&
              After->Exact == Before->Exact &&
              is_contained(After->Skipped, FunctionName{"/absent/a.c", "f"}),
          "adding to 'skip' changes something else");
}

static void readFrames(StringRef Text) {
  lsp::Server Server({}, nulls());
  Server.receive(Text.take_front(Text.size() / 2));
  Server.receive(Text.drop_front(Text.size() / 2));
}

static void readMessages(StringRef Text) {
  lsp::Server Server({}, nulls());
  for (StringRef Line : split(Text, '\n'))
    Server.receive(lsp::framed(Line));
}

static void readSamples(StringRef Text) {
  // perf's lines name programs, which must not be devices.
  if (!Text.contains("dev") && !Text.contains("proc"))
    consumeError(parseProfile(Text.str(), {}).takeError());
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  constexpr std::array Readers{
      readOwnCommand, readCompilerCommand, readMarkers, readConfiguration,
      readFrames,     readMessages,        readSamples};
  if (Size > 0)
    Readers[Data[0] % Readers.size()](
        toStringRef(ArrayRef(Data + 1, Size - 1)));
  return 0;
}
