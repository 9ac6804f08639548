#include "version/Instantiations.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace hone {
namespace {

/// Equal for types that allow the same expressions in a guard. It reads members
/// only where the template spells the class, as in `View<T>`.
std::pair<std::string, const Decl *> shapeOf(QualType Type, QualType Spelled) {
  std::string Steps;
  Type = Type.getNonReferenceType();
  if (Type->isPointerType()) {
    Steps = "*";
    Type = Type->getPointeeType();
  }
  for (; Type->isConstantArrayType(); Steps += "[]")
    Type = Type->getAsArrayTypeUnsafe()->getElementType();
  if (Type->isIncompleteType() || Type->isFunctionType())
    return {Steps + "unsized", nullptr};
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if (Record && Spelled.getNonReferenceType()
                    ->getPointeeOrArrayElementType()
                    ->getAs<TemplateSpecializationType>())
    return {Steps, Record->getTemplateInstantiationPattern()};
  return {Steps.empty() && Record ? "class" : Steps, nullptr};
}

} // namespace

std::vector<const FunctionDecl *> instancesOf(const FunctionDecl &Function) {
  const FunctionTemplateDecl *Template =
      Function.getDescribedFunctionTemplate();
  if (!Template)
    return {&Function};
  std::vector<const FunctionDecl *> Instances;
  for (const FunctionDecl *Made : Template->specializations())
    if (const FunctionDecl *Defined = Made->getDefinition())
      Instances.push_back(Defined);
  return Instances;
}

std::optional<Decline> checkAlike(const Unit &U, const FunctionDecl &Function,
                                  ArrayRef<unsigned> Parameters) {
  std::vector<const FunctionDecl *> Instances = instancesOf(Function);
  for (unsigned Index : Parameters) {
    const ParmVarDecl &Parameter = *Function.getParamDecl(Index);
    auto ShapeIn = [&](const FunctionDecl *Each) {
      return shapeOf(Each->getParamDecl(Index)->getType(), Parameter.getType());
    };
    for (const FunctionDecl *Each : Instances)
      if (ShapeIn(Each) != ShapeIn(Instances.front()))
        return Decline{Reason::UnsupportedDeclaration,
                       U.placeOf(Each->getPointOfInstantiation()),
                       "'" + Parameter.getNameAsString() +
                           "' has another kind of type here, and one guard "
                           "cannot serve both"};
  }
  return std::nullopt;
}

} // namespace hone
