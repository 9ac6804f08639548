#include "Findings.h"

#include <nlohmann/json.hpp>

template <typename T> struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json &Stored, const std::optional<T> &Value) {
    Stored = Value ? json(*Value) : json();
  }
  static void from_json(const json &Stored, std::optional<T> &Value) {
    Value = Stored.is_null() ? std::nullopt : std::optional(Stored.get<T>());
  }
};

namespace hone {

// NOLINTBEGIN(misc-use-internal-linkage, readability-identifier-naming)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, File, Offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Message, Where, Text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Decline, Why, Where, Text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Edit, Offset, Length, Text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Gap, Kind, Offset, Indent)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Piece, Generated, Copied)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Block, At, Pieces)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, Where, Edits, Statement, At)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, Entry, Fingerprint, Blocks, Sites,
                                   Benefit, NoBenefit, Inexact, NoSites,
                                   RestoringFlag)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Candidate, Rewrite, Name, Where, Planned,
                                   Declined, Warnings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Proposals, Candidates, Calls)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SeenFile, Path, Hash, Skipped, ThroughLink)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Findings, Proposed, Files, Errors, Damaged)
// NOLINTEND(misc-use-internal-linkage, readability-identifier-naming)

// CBOR, because source text need not be UTF-8.
std::string serialise(const Findings &Found) {
  std::string Bytes;
  nlohmann::json::to_cbor(Found, Bytes);
  return Bytes;
}

llvm::Expected<Findings> deserialise(llvm::StringRef Bytes) {
  try {
    return nlohmann::json::from_cbor(Bytes.begin(), Bytes.end())
        .get<Findings>();
  } catch (const nlohmann::json::exception &) {
    return llvm::createStringError("gave a damaged result");
  }
}

} // namespace hone
