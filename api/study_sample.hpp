// One trial of a study, on one team of ranks. It writes no file.
#pragma once

#include "scree/api/prepared_case.hpp"
#include "scree/postproc/study/plan.hpp"

namespace scree::api {

// Collective. A case that is refused or fails is a finding too. It is whole on the first rank.
// `wants_stop` is this rank's own; if any says yes, there is nothing.
std::optional<study::Finding> run_trial(const study::Plan& plan, const study::Trial& trial,
                                        const Communicator& team, int teams_on_node,
                                        const std::function<bool()>& wants_stop);

}  // namespace scree::api
