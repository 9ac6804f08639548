// Clang's SARIF writer needs a SourceManager, and has no fixes.

#include "report/Sarif.h"

#include "edit/Fixes.h"
#include "edit/TextIndex.h"
#include "hone/rewriters/Rewriters.h"
#include "project/Paths.h"

#include "llvm/Support/SaveAndRestore.h"

#include <nlohmann/json.hpp>

using namespace llvm;
using JSON = nlohmann::ordered_json;

namespace hone {
namespace {

/// Braces would be placeholders, and square brackets links.
JSON messageOf(StringRef Text) {
  std::string Escaped;
  for (char C : Text) {
    if (C == '{' || C == '}')
      Escaped += C;
    else if (C == '[' || C == ']')
      Escaped += '\\';
    Escaped += C;
  }
  return {{"text", Escaped}};
}

class Writer {
public:
  explicit Writer(Pipeline &Run)
      : Run(Run),
        Top(checkoutAround(Run.Subject.Root).value_or(Run.Subject.Root)) {
    for (const Rewriter &Each : allRewriters())
      addRule(Each.Name, ("The " + Each.Name + " rewrite applies").str(),
              "hone can prove or guard a faster version of this code.",
              "run 'hone rewrite -i', or put '// hone: skip' above it");
    for (const ReasonInfo &Each : allReasons())
      addRule(Each.Code, Each.Meaning.split(". ").first.rtrim('.'),
              Each.Meaning, Each.Advice);
  }

  JSON runOf(ArrayRef<Notice> Notices) {
    JSON Results = JSON::array(), Failures = JSON::array();
    for (const Notice &Each : Notices)
      Results.push_back(resultOf(Each));
    for (const Notice &Each : noticesOf(Run.Errors))
      Failures.push_back(entryOf(Each));
    std::string Root = uriEscaped(StringRef(Top).rtrim('/'));
    return {
        {"tool",
         {{"driver",
           {{"name", "hone"}, {"version", HONE_VERSION}, {"rules", Rules}}}}},
        {"invocations",
         JSON::array({{{"executionSuccessful", Failures.empty()},
                       {"toolExecutionNotifications", Failures}}})},
        {"originalUriBaseIds",
         {{"SRCROOT", {{"uri", "file://" + Root + "/"}}}}},
        {"columnKind", "utf16CodeUnits"},
        {"newlineSequences", {"\r\n", "\n", "\r"}},
        {"results", Results}};
  }

private:
  void addRule(StringRef Code, StringRef Title, StringRef Meaning,
               StringRef Advice) {
    Indices[Code] = Rules.size();
    std::string Help = Advice.empty()
                           ? Meaning.str()
                           : (Meaning + " What to do: " + Advice + ".").str();
    Rules.push_back({{"id", Code},
                     {"shortDescription", {{"text", (Title + ".").str()}}},
                     {"fullDescription", {{"text", Meaning}}},
                     {"help", {{"text", Help}}}});
  }

  JSON artifactOf(const std::string &Path) const {
    if (!isInside(Path, Top))
      return {{"uri", "file://" + uriEscaped(Path)}};
    return {{"uri", uriEscaped(relativePath(Path, Top))},
            {"uriBaseId", "SRCROOT"}};
  }

  JSON regionOf(const std::string &Path, unsigned Offset, unsigned Length) {
    const TextIndex &Index =
        Indexes.try_emplace(Path, *Run.Files[Path].Text).first->second;
    TextIndex::Point Start = Index.pointOf(Offset),
                     End = Index.pointOf(Offset + Length);
    return {{"startLine", Start.Line + 1},
            {"startColumn", Start.Column + 1},
            {"endLine", End.Line + 1},
            {"endColumn", End.Column + 1}};
  }

  JSON entryOf(const Notice &Said) {
    JSON Entry{{"level", Said.Level == Severity::Error     ? "error"
                         : Said.Level == Severity::Warning ? "warning"
                                                           : "note"},
               {"message", messageOf(Said.Text)}};
    const auto &[Path, Offset] = Said.Where;
    if (Path.empty())
      return Entry;
    JSON &Location = Entry["locations"][0]["physicalLocation"];
    Location["artifactLocation"] = artifactOf(Path);
    if (Offset)
      Location["region"] =
          regionOf(Path, *Offset, wordLengthAt(*Run.Files[Path].Text, *Offset));
    return Entry;
  }

  JSON resultOf(const Notice &Said) {
    JSON Result{{"ruleId", Said.Code}, {"ruleIndex", Indices.at(Said.Code)}};
    Result.update(entryOf(Said));
    if (Said.About && Said.About->Time)
      Result["rank"] = 100 * Said.About->Time->Part;
    if (JSON Changes = Said.About ? changesFor(*Said.About) : JSON();
        !Changes.empty())
      Result["fixes"].push_back(
          {{"description",
            messageOf((Said.About->State == Status::Stale ? "Update '"
                                                          : "Rewrite '") +
                      Said.About->Name + "'")},
           {"artifactChanges", Changes}});
    return Result;
  }

  JSON changesFor(const Outcome &Pending) {
    SaveAndRestore InPlace(Run.Given.CreatesNoFiles, true);
    JSON Changes;
    for (const FileChange &Change :
         Patch(Run, Pending, Patch::Alone).Result.allChanges()) {
      std::optional<std::vector<Edit>> Edits =
          expectedToOptional(editsOf(Change));
      if (!Edits)
        return {};
      JSON Replacements;
      // From the last up, each is right whether or not earlier ones move it.
      for (const Edit &Each : reverse(*Edits))
        Replacements.push_back(
            {{"deletedRegion", regionOf(Change.Path, Each.Offset, Each.Length)},
             {"insertedContent", {{"text", Each.Text}}}});
      Changes.push_back({{"artifactLocation", artifactOf(Change.Path)},
                         {"replacements", Replacements}});
    }
    return Changes;
  }

  Pipeline &Run;
  std::string Top; ///< GitHub's paths start at the top of the checkout.
  JSON Rules;
  std::map<StringRef, size_t> Indices;
  std::map<std::string, TextIndex> Indexes;
};

} // namespace

std::string sarifReport(ArrayRef<Notice> Notices, Pipeline &Run) {
  JSON Log{{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/"
                       "errata01/os/schemas/sarif-schema-2.1.0.json"},
           {"version", "2.1.0"},
           {"runs", JSON::array({Writer(Run).runOf(Notices)})}};
  return Log.dump(2, ' ', false, JSON::error_handler_t::replace) + "\n";
}

} // namespace hone
