// Models every unit, links the models, and judges the loops.

#ifndef HONE_SRC_ANALYZE_ANALYZE_H
#define HONE_SRC_ANALYZE_ANALYZE_H

#include "hone/analyses/Traits.h"
#include "project/Project.h"

namespace hone {

Analysis analyse(const Project &Subject, const Options &Given, Sources &Files,
                 Problems &Errors);

} // namespace hone

#endif
