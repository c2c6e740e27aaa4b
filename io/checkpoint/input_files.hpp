// The files that a command reads, which its results must not replace.
#pragma once

#include "scree/io/case/validation.hpp"

namespace scree::io {

// The file itself, all that its keys name, and the rasters that a VRT among those refers to.
Paths input_files(Case input);
Paths input_files(Study study);
Paths input_files(Survey survey);
Paths input_files(Validation site);

}  // namespace scree::io
