// Reads Clang's type-based alias metadata, which is absent without optimisation
// or strict aliasing.

#include "model/Types.h"

#include "llvm/IR/Constants.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace hone {
namespace {

constexpr StringLiteral InVector = "[]";
constexpr StringLiteral VectorPrefix = "_ZTSNSt12_Vector_baseI";

StringRef nameOf(const MDNode &Type) {
  const auto *Name = dyn_cast<MDString>(Type.getOperand(0));
  return Name ? Name->getString() : "";
}

uint64_t numberIn(const MDOperand &Operand) {
  return mdconst::extract<ConstantInt>(Operand)->getZExtValue();
}

const MDNode *tagOf(const Value &Access) {
  const MDNode *Tag =
      isa<LoadInst, StoreInst>(Access)
          ? cast<Instruction>(Access).getMetadata(LLVMContext::MD_tbaa)
          : nullptr;
  return Tag && !nameOf(*cast<MDNode>(Tag->getOperand(1))).empty() ? Tag
                                                                   : nullptr;
}

std::string scalarIn(const MDNode &Tag) {
  SmallVector<StringRef> Names; // Ends with `char` and the root.
  for (const auto *Type = cast<MDNode>(Tag.getOperand(1)); Type;
       Type = Type->getNumOperands() > 1 ? dyn_cast<MDNode>(Type->getOperand(1))
                                         : nullptr)
    Names.push_back(nameOf(*Type));
  StringRef Name = Names.size() > 2 ? Names[Names.size() - 3] : "";
  // C and C++ name enumerations and booleans differently.
  return Name.starts_with("_Z") ? "" : Name == "_Bool" ? "bool" : Name.str();
}

/// The innermost struct of which \p Tag names a member, and its offset there.
std::pair<const MDNode *, uint64_t> memberIn(const MDNode &Tag) {
  const MDNode *Owner = nullptr, *Type = cast<MDNode>(Tag.getOperand(0));
  uint64_t Start = 0, Rest = numberIn(Tag.getOperand(2));
  while (Type != Tag.getOperand(1)) {
    Owner = std::exchange(Type, nullptr);
    for (unsigned I = 1; I + 1 < Owner->getNumOperands(); I += 2)
      if (uint64_t Offset = numberIn(Owner->getOperand(I + 1));
          Offset <= Rest) {
        Type = cast<MDNode>(Owner->getOperand(I));
        Start = Offset;
      }
    if (!Type)
      return {};
    Rest -= Start;
  }
  return {Rest == 0 ? Owner : nullptr, Start};
}

} // namespace

std::optional<VectorPointer> vectorPointerReadBy(const Value &Load) {
  static const Regex WithStandardAllocator(
      "^" + VectorPrefix.str() + "(.*)SaI[^I]*EE17_Vector_impl_dataE$");
  const MDNode *Tag = isa<LoadInst>(Load) ? tagOf(Load) : nullptr;
  auto [Owner, Offset] = Tag ? memberIn(*Tag) : decltype(memberIn(*Tag))();
  SmallVector<StringRef, 2> Parts;
  if (!Owner || !WithStandardAllocator.match(nameOf(*Owner), &Parts))
    return std::nullopt;
  return VectorPointer{Offset == 0,
                       Parts[1].size() == 1 &&
                           StringRef("stijlmxyfde").contains(Parts[1])};
}

std::string typeOf(const Instruction &Access, const Value &Base) {
  const MDNode *Tag = tagOf(Access);
  std::string Scalar = Tag ? scalarIn(*Tag) : "";
  if (!Scalar.empty())
    if (auto [Owner, Offset] = memberIn(*Tag); Owner)
      return (Scalar + "@" + nameOf(*Owner) + "+" + Twine(Offset)).str();
  std::optional<VectorPointer> Elements = vectorPointerReadBy(Base);
  return Elements && (Scalar.empty() || Elements->HoldsNumbers)
             ? Scalar + "@" + InVector.str()
             : Scalar;
}

StringRef scalarOf(StringRef Type) { return Type.split('@').first; }

bool mayBeOneType(StringRef A, StringRef B) {
  auto [First, FirstOwner] = A.split('@');
  auto [Second, SecondOwner] = B.split('@');
  // Elements may be treated as bytes, but those that are vectors may not.
  if (First.empty() || Second.empty())
    return !(FirstOwner == InVector && SecondOwner.starts_with(VectorPrefix)) &&
           !(SecondOwner == InVector && FirstOwner.starts_with(VectorPrefix));
  if (First != Second)
    return false;
  if (FirstOwner.empty() || SecondOwner.empty() || FirstOwner == SecondOwner)
    return true;
  // One scalar is a member of one struct, which C and C++ name differently.
  return FirstOwner != InVector && SecondOwner != InVector &&
         FirstOwner.starts_with("_Z") != SecondOwner.starts_with("_Z");
}

} // namespace hone
