// Runs the MPI launcher as a child.
//
// A launcher answers SIGTERM and SIGINT by killing its ranks, too soon for a checkpoint. So it
// never gets them. Instead a line goes to its standard input, which every launcher hands to the
// first rank.
#pragma once

#include <string>
#include <vector>

namespace scree::api {

// Returns the exit status. The child dies with this process.
int supervise(std::vector<std::string> command);

}  // namespace scree::api
