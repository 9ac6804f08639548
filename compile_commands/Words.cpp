#include "Words.h"

#include "Support.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace hone {

// LLVM's tokenizer follows response files, where a backslash always escapes. It
// would turn a shell's '-DEND="\n"' into -DEND="n".
Expected<Words> splitShellWords(StringRef Line) {
  Words Result;
  bool InWord = false;
  char Quote = 0;
  for (size_t I = 0; I < Line.size(); ++I) {
    char C = Line[I];
    if (!Quote && isSpace(C)) {
      InWord = false;
      continue;
    }
    bool Escapes = C == '\\' && Quote != '\'' && I + 1 < Line.size() &&
                   (!Quote || StringRef("\"\\$`\n").contains(Line[I + 1]));
    if (Escapes && Line[++I] == '\n')
      continue;
    if (!std::exchange(InWord, true))
      Result.emplace_back();
    if (Quote && C == Quote)
      Quote = 0;
    else if (!Quote && (C == '"' || C == '\''))
      Quote = C;
    else
      Result.back() += Line[I];
  }
  if (Quote)
    return createStringError("a quotation mark is not closed in: " + Line);
  return Result;
}

Expected<Words> ResponseFiles::read(StringRef Name) {
  if (++FilesRead > MaxFiles)
    return createStringError("the command reads more than " + Twine(MaxFiles) +
                             " response files; does " + Name + " name itself?");
  Expected<std::string> Text = readText(resolvePath(Directory, Name));
  if (!Text)
    return errorAt("response file", Text.takeError());
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Tokens;
  cl::TokenizeGNUCommandLine(*Text, Saver, Tokens);
  return Words(Tokens.begin(), Tokens.end());
}

Expected<Words> ResponseFiles::expand(ArrayRef<std::string> Arguments) {
  Words Result;
  for (StringRef Word : Arguments) {
    if (!Word.consume_front("@")) {
      Result.emplace_back(Word);
      continue;
    }
    // CMake writes this while it builds, and it names only compiled modules.
    if (Word.ends_with(".modmap"))
      continue;
    Expected<Words> Content = read(Word);
    if (!Content)
      return Content;
    Expected<Words> Expanded = expand(*Content);
    if (!Expanded)
      return Expanded;
    append_range(Result, *Expanded);
  }
  return Result;
}

} // namespace hone
