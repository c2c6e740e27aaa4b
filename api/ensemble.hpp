// Shares the runs of a case out among teams of ranks, as they become free.
//
// The work goes in rounds. In a round, each team claims one range of runs after another from a
// shared counter. At its end, runs 0 to n - 1 are done, with no gaps. Their rows can
// therefore be written in order, and a checkpoint needs only their number.
#pragma once

#include "scree/api/recorded_run.hpp"

namespace scree::api {

struct Ending {
  bool is_finished = false;
  bool is_saved = false;  // a checkpoint holds all the runs that are done
};

// Collective over all ranks. `recorded` is open on the first team, and null on the others. At the
// end, the first rank's ledger holds all the runs.
Ending run_ensemble(const Context& context, const PreparedCase& prepared,
                    const MpiCommunicator& team, hazard::Ledger& ledger, RecordedRun* recorded);

}  // namespace scree::api
