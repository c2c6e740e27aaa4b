// What `run` and `check` both do before the first stage of a case.
#pragma once

#include "scree/io/case/model_land.hpp"

namespace scree::api {

struct PreparedLand {
  io::Case input;
  io::LandModel land;
  std::vector<io::StageModel> stages;
  double memory;  // bytes that a rank may take
};

// Collective. Reads every file that any stage needs.
PreparedLand prepare_land(io::Case input, const Warn& warn, const Communicator& ranks);

}  // namespace scree::api
