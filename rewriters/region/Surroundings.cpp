#include "region/Surroundings.h"

#include "hone/analyses/reuse/Placement.h"

using namespace clang;

namespace hone::reuse {

bool isRestricted(const Base &Memory) {
  return Memory.Kind != Base::Object && Memory.Variable &&
         Memory.Variable->getType().isRestrictQualified();
}

// `restrict` rules out any way to the same memory that is not derived from the
// pointer, as a fixed parameter is not.
bool areApartByDeclaration(const Base &A, const Base &B, const Usage &Uses) {
  auto IsIndependent = [&](const Base &Memory) {
    return Memory.Kind == Base::Object ||
           (isa_and_present<ParmVarDecl>(Memory.Variable) &&
            (Memory.Kind == Base::Referee || Uses.isFixed(*Memory.Variable)));
  };
  return A.IsLocal || B.IsLocal ||
         (A.Kind == Base::Object && B.Kind == Base::Object) ||
         (IsIndependent(A) && IsIndependent(B) &&
          (isRestricted(A) || isRestricted(B)));
}

std::vector<const NamedConstant *> constantsIn(const Body &Code) {
  std::vector<const NamedConstant *> Found;
  for (AtomId Id = 0; Id < Code.Values.size(); ++Id)
    if (const model::Term &Each = Code.Values[Id];
        Each.Kind == model::Term::Constant && Each.Type.Bits)
      Found.push_back(&Code.Model.Code.Code.U.constants()[Each.Number]);
  return Found;
}

std::optional<Assumption> typeTestOf(const Address &At, StringRef Type) {
  if (At.From->IsLocal || Type.starts_with("__typeof__"))
    return std::nullopt;
  std::string Element = nameInFront(*At.From->Variable);
  for (const Step &Part : At.Path)
    Element += !Part.Member ? "[0]"
               : Part.Member->getName().empty()
                   ? ""
                   : "." + Part.Member->getNameAsString();
  return Assumption{Assumption::Holds,
                    "HONE_SAME_TYPE(" + Element + ", " + Type.str() + ")"};
}

} // namespace hone::reuse
