#include "project/Selection.h"

#include "project/Paths.h"
#include "report/Diagnostics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hone {

Expected<Aim> Aim::of(StringRef Operand) {
  Aim Result;
  // A column may follow, as in a compiler's message.
  for (int Numbers = 0; Numbers < 2 && !sys::fs::exists(Operand); ++Numbers)
    if (unsigned Number = 0;
        !Operand.rsplit(':').second.getAsInteger(10, Number)) {
      Result.Line = Number;
      Operand = Operand.rsplit(':').first;
    }
  Result.IsFolder = !Result.Line && sys::fs::is_directory(Operand);
  if (!Result.IsFolder && !sys::fs::is_regular_file(Operand))
    return createStringError(
        "'" + Operand +
        (sys::fs::exists(Operand) ? "' is not a file" : "' does not exist"));
  Result.Path = resolvedPath(Operand);
  return Result;
}

bool Aim::hits(ArrayRef<Span> Spans, Sources &Files) const {
  auto LineOf = [&](unsigned Offset) {
    return lineColumnOf(*Files[Path].Text, Offset).Line;
  };
  return any_of(Spans, [&](const Span &Each) {
    return isInside(Each.File, Path) &&
           (!Line ||
            (LineOf(Each.First) <= *Line && *Line <= LineOf(Each.Last)));
  });
}

PathFilter::PathFilter(const Options &Given, StringRef Root,
                       std::set<std::string> Named)
    : Root(Root), IsInCheckout(checkoutAround(Root).has_value()),
      NamesFunctions(!Given.Functions.empty()), Named(std::move(Named)) {
  auto Compile = [&](const std::string &Glob) {
    return patternOf(
        Glob.starts_with('/') ? Glob : (Root.rtrim('/') + "/**/" + Glob).str());
  };
  transform(Given.Included, std::back_inserter(Included), Compile);
  transform(Given.Excluded, std::back_inserter(Excluded), Compile);
  // A glob names the folders that it spells out.
  for (StringRef Glob : Given.Included) {
    auto [Fixed, Rest] = Glob.split('*');
    this->Named.insert(Fixed.str());
    for (StringRef Name : split(Rest, '/'))
      this->Named.insert(Name.str());
  }
  this->Named.erase("");
}

bool PathFilter::isVendors(StringRef Folder) const {
  constexpr StringLiteral Usual[] = {
      "third_party", "third-party", "thirdparty", "3rdparty",   "3rd_party",
      "3rd-party",   "vendor",      "vendored",   "extern",     "external",
      "externals",   "deps",        "_deps",      "subprojects"};
  return is_contained(Usual, sys::path::filename(Folder).lower()) ||
         (IsInCheckout && isInside(Folder, Root) &&
          sys::fs::exists(Folder + "/.git"));
}

StringRef PathFilter::vendorOf(StringRef Path) const {
  if (NamesFunctions)
    return "";
  StringRef Outermost;
  for (StringRef Folder = sys::path::parent_path(Path);
       !Folder.empty() && !isInside(Root, Folder);
       Folder = sys::path::parent_path(Folder)) {
    if (any_of(Named, [&](StringRef Own) {
          return Own == sys::path::filename(Folder) ||
                 (isInside(Own, Folder) &&
                  (isInside(Path, Own) || !sys::fs::is_directory(Own)));
        }))
      break;
    if (isVendors(Folder))
      Outermost = Folder;
  }
  return Outermost;
}

void PathFilter::watch(const std::set<std::string> &Paths) {
  for (const std::string &Path : Paths)
    Watched.insert(vendorOf(Path).str());
}

bool PathFilter::admits(StringRef Path) const {
  auto Matches = [&](const Regex &Pattern) {
    for (StringRef Part = Path; !Part.empty();
         Part = sys::path::parent_path(Part))
      if (Pattern.match(Part))
        return true;
    return false;
  };
  StringRef Vendor = vendorOf(Path);
  return (Included.empty() || any_of(Included, Matches)) &&
         none_of(Excluded, Matches) &&
         (Vendor.empty() || Watched.contains(Vendor.str()));
}

} // namespace hone
