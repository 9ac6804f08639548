#include "cli/ConfigFile.h"

#include "cli/OptionTable.h"
#include "edit/Layout.h"
#include "hone/compile_commands/Database.h"
#include "project/Paths.h"
#include "project/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace hone {
namespace {

constexpr StringLiteral OtherConfigFileName = ".hone.yml";

struct Word {
  std::string Text;
  SMLoc Loc;
  bool IsQuoted = false;
};

struct Setting {
  Word Key;
  std::vector<Word> Values;
  enum { Scalar, BlockList, FlowList } Shape = Scalar;
  size_t ValueOffset = 0;
};

/// Reads a mapping whose values are scalars, or lists of them.
class Reader {
public:
  Reader(StringRef Saved, StringRef Path) : Text(Saved), Path(Path) {
    // A comment may be in any encoding. Offsets must not change.
    for (size_t At = 0, Next = 0;
         !json::isUTF8(StringRef(Text).substr(At), &Next); At += Next)
      Text[At + Next] = Undecodable;
    Texts.setDiagHandler(
        [](const SMDiagnostic &Said, void *Self) {
          static_cast<Reader *>(Self)->fail(Said.getLoc(), Said.getMessage());
        },
        this);
    if (Saved.contains('\0')) {
      fail({}, "it seems to be UTF-16; save it as UTF-8");
      return;
    }
    Original = Saved;
    yaml::Stream Stream(Text, Texts);
    yaml::document_iterator Document = Stream.begin();
    yaml::Node *Root = Document->getRoot();
    if (auto *Mapping = dyn_cast_or_null<yaml::MappingNode>(Root)) {
      for (auto Each = Mapping->begin(); Each != Mapping->end(); ++Each)
        if (!read(*Each))
          return;
    } else if (Root && !isa<yaml::NullNode>(Root)) {
      fail(Root->getSourceRange().Start, "expected lines like 'key: value'");
    }
    if (Flaw.empty() && ++Document != Stream.end())
      fail(SMLoc::getFromPointer(&Text.back()), "expected one document");
  }

  void fail(SMLoc Loc, const Twine &Message) {
    if (Flaw.empty())
      Flaw = (shownPath(Path) + ":" +
              Twine(StringRef(Text).take_front(offsetOf(Loc)).count('\n') + 1) +
              ": " + Message)
                 .str();
  }

  size_t offsetOf(SMLoc Loc) const {
    return Loc.isValid() ? Loc.getPointer() - Text.data() : 0;
  }

  std::vector<Setting> Settings;
  std::string Flaw; ///< The first.

private:
  bool readWord(yaml::Node *Node, Word &Result) {
    auto *Scalar = dyn_cast_or_null<yaml::ScalarNode>(Node);
    Result.Loc = Node ? Node->getSourceRange().Start : SMLoc();
    if (SmallString<64> Storage; Scalar)
      Result.Text = Scalar->getValue(Storage);
    else
      fail(Result.Loc, "expected a plain value; put quotes around one that "
                       "starts with '*' or '['");
    if (Scalar && !json::isUTF8(Original.substr(offsetOf(Result.Loc),
                                                Scalar->getRawValue().size())))
      fail(Result.Loc, "this value is not UTF-8; save the file as that");
    Result.IsQuoted = Scalar && Scalar->getRawValue() != Result.Text;
    return Flaw.empty();
  }

  bool read(yaml::KeyValueNode &Pair) {
    Setting &New = Settings.emplace_back();
    if (!readWord(Pair.getKey(), New.Key))
      return false;
    yaml::Node *Value = Pair.getValue();
    New.ValueOffset = Text.find(':', offsetOf(New.Key.Loc)) + 1;
    if (isa_and_nonnull<yaml::NullNode>(Value)) {
      New.Shape = Setting::BlockList;
      return Flaw.empty();
    }
    auto *List = dyn_cast_or_null<yaml::SequenceNode>(Value);
    if (!List)
      return readWord(Value, New.Values.emplace_back());
    New.Shape = StringRef(Text).substr(New.ValueOffset).ltrim().starts_with("[")
                    ? Setting::FlowList
                    : Setting::BlockList;
    for (yaml::Node &Item : *List)
      if (!readWord(&Item, New.Values.emplace_back()))
        return false;
    return Flaw.empty();
  }

  static constexpr char Undecodable = '_';

  std::string Text;
  StringRef Original, Path;
  SourceMgr Texts;
};

void apply(const Setting &Given, const OptionInfo &Info, Options &Result,
           Reader &In) {
  const std::string &Key = Given.Key.Text;
  if (Info.Key == OptionInfo::One && Given.Shape != Setting::Scalar)
    return In.fail(Given.Key.Loc, "'" + Key + "' takes one value");
  std::vector<Word> Values;
  for (const Word &Each : Given.Values)
    // YAML takes `a.c, b.c` for one value.
    if (!Each.IsQuoted && is_contained({"include", "exclude", "skip"}, Key) &&
        !sys::fs::exists(joinedPath(Result.Base, Each.Text)))
      for (StringRef Part : split(StringRef(Each.Text).rtrim(','), ','))
        Values.push_back({Part.trim().str(), Each.Loc});
    else
      Values.push_back(Each);
  for (const auto &[Text, Loc, IsQuoted] : Values) {
    std::optional<bool> IsOn =
        Info.Value.empty() ? yaml::parseBool(Text) : true;
    std::string Flaw = !IsOn          ? "'" + Text + "' is not true or false"
                       : Text.empty() ? "a value is empty"
                       : *IsOn        ? Info.Set(Result, Text)
                                      : "";
    if (!Flaw.empty())
      In.fail(Loc, Key + ": " + Flaw);
  }
}

std::string configAbove(StringRef Start) {
  for (; !Start.empty(); Start = sys::path::parent_path(Start))
    for (StringRef Name : {ConfigFileName, OtherConfigFileName})
      if (std::string Path = joinedPath(Start, Name); sys::fs::exists(Path))
        return Path;
  return "";
}

/// A build folder may lie outside its project, so its sources decide.
std::string findConfig(const Options &Given, StringRef File) {
  if (File.empty() && !Given.Operands.empty())
    File = Given.Operands.front();
  if (!File.empty())
    return configAbove(resolvedPath(File));
  if (Given.Database.empty())
    return configAbove(resolvedPath("."));
  if (std::string Found = configAbove(resolvedPath(Given.Database));
      !Found.empty())
    return Found;
  for (const CompileCommand &Each :
       expectedToOptional(readDatabase(Given.Database))
           .value_or(std::vector<CompileCommand>()))
    if (std::string Found = configAbove(resolvedPath(Each.File));
        !Found.empty())
      return Found;
  return "";
}

} // namespace

Expected<Options> parseConfig(StringRef Text, StringRef Path, Command Action) {
  std::map<StringRef, const OptionInfo *> Keys;
  for (const OptionInfo &Each : allOptions())
    if (Each.Key != OptionInfo::NoKey)
      Keys[Each.Long.drop_front(2)] = &Each;

  Reader In(Text, Path);
  Options Result{.Base = sys::path::parent_path(Path).str()}, Unused = Result;
  std::set<StringRef> Seen;
  for (const Setting &Each : In.Settings) {
    const auto &[Key, Loc, IsQuoted] = Each.Key;
    if (!Keys.contains(Key)) {
      auto Known = to_vector_of<StringRef>(make_first_range(Keys));
      std::string Hint = suggestion(Key, Known);
      In.fail(Loc, "unknown key '" + Key + "'" +
                       (Hint.empty() ? "; the keys are " + join(Known, ", ")
                                     : Hint));
    } else if (!Seen.insert(Key).second) {
      In.fail(Loc, "'" + Key + "' is set twice");
    } else {
      // `revert` also removes what the settings no longer ask for.
      bool Applies = Keys[Key]->isFor(Action) &&
                     (Action != Command::Revert || Key == "database");
      apply(Each, *Keys[Key], Applies ? Result : Unused, In);
    }
  }
  if (!In.Flaw.empty())
    return createStringError(In.Flaw);
  Result.Base.clear();
  return Result;
}

Expected<Options> configure(ArrayRef<std::string> Arguments, StringRef File) {
  Expected<Options> Given = parseOptions(Arguments);
  if (!Given || Given->NoConfig)
    return Given;
  std::string Path =
      Given->Config.empty() ? findConfig(*Given, File) : Given->Config;
  if (Path.empty())
    return Given;
  // A link to a shared file still makes its own folder the root.
  Path = joinedPath(resolvedPath(joinedPath(Path, "..")),
                    sys::path::filename(Path));
  if (std::string Other =
          joinedPath(sys::path::parent_path(Path), OtherConfigFileName);
      Given->Config.empty() && Other != Path && sys::fs::exists(Other))
    return createStringError("both '" + shownPath(Path) + "' and '" +
                             shownPath(Other) + "' exist; keep one");
  Sources Files;
  if (!Files[Path].Text)
    return createStringError("cannot read '" + shownPath(Path) +
                             "': " + Files[Path].ReadError);
  Expected<Options> Settings =
      parseConfig(*Files[Path].Text, Path, Given->Action);
  if (!Settings)
    return Settings;
  if (!Given->Only.empty())
    Settings->Only.clear();
  if (!Given->Included.empty())
    Settings->Included.clear();
  if (!Given->Profiler.empty())
    Settings->Profile.clear();
  if (Given->Flags)
    Settings->Database.clear();
  Given = parseOptions(Arguments, std::move(*Settings));
  if (Given)
    Given->Config = Path;
  return Given;
}

Expected<std::string> withSkipped(StringRef Text,
                                  ArrayRef<std::string> Entries) {
  Reader In(Text, ConfigFileName);
  std::string LineEnd = lineEndOf(Text).str(), Result = Text.str();
  auto Listed = [&](StringRef Before, StringRef After) {
    std::string All;
    for (StringRef Each : Entries)
      All += (Before + "\"" + yaml::escape(Each, /*EscapePrintable=*/false) +
              "\"" + After)
                 .str();
    return All;
  };
  auto Old = find_if(
      In.Settings, [](const Setting &Each) { return Each.Key.Text == "skip"; });
  auto EndOfLine = [&](size_t At) {
    return std::min(Text.find_first_of("\r\n", At), Text.size());
  };
  if (Old == In.Settings.end()) {
    Result += (Text.empty() || Text.ends_with("\n") ? "" : LineEnd) +
              "skip:" + Listed(LineEnd + "  - ", "") + LineEnd;
  } else if (Old->Shape == Setting::FlowList) {
    Result.insert(Text.find('[', Old->ValueOffset) + 1, Listed("", ", "));
  } else if (Old->Values.empty()) {
    Result.insert(EndOfLine(Old->ValueOffset), Listed(LineEnd + "  - ", ""));
  } else if (size_t Last = In.offsetOf(Old->Values.back().Loc);
             Old->Shape == Setting::Scalar) {
    Result.insert(Last, Listed(LineEnd + "  - ", "") + LineEnd + "  - ");
  } else {
    StringRef Dash = Text.slice(Text.rfind('\n', Last) + 1, Last);
    Result.insert(EndOfLine(Last), Listed(LineEnd + Dash.str(), ""));
  }

  auto SkippedIn = [](StringRef Some) {
    return expectedToOptional(parseConfig(Some, ConfigFileName, Command::Check))
        .value_or(Options())
        .Skipped.size();
  };
  if (SkippedIn(Result) != SkippedIn(Text) + Entries.size())
    return createStringError("cannot add to 'skip' in this layout; add " +
                             join(Entries, ", "));
  return Result;
}

} // namespace hone
