// Compares the plans with the generated code that the files already have.

#ifndef HONE_SRC_EDIT_RECONCILE_H
#define HONE_SRC_EDIT_RECONCILE_H

#include "edit/Revision.h"
#include "profile/Heat.h"
#include "project/Survey.h"
#include "report/Outcome.h"

namespace hone {

/// Decides on each candidate. Marks in text that \p Found does not cover stay,
/// unless they lose their block. What \p Weights calls cold gets no new code.
std::vector<Outcome> reconcile(const Project &Subject, const Survey &Found,
                               const Options &Given, Sources &Files,
                               const std::optional<Heat> &Weights);

} // namespace hone

#endif
