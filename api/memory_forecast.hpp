// How much memory a case will take. What has been read is measured, and the rest is estimated.
#pragma once

#include "scree/api/prepared_case.hpp"

namespace scree::api {

struct BlockCount {
  double fragments = 0, others = 0;

  double all() const { return fragments + others; }
};

// Leaves out the blocks of joints and of earlier runs, which are known only once the files are
// read.
BlockCount blocks_in(const io::Case& input);

// The peak resident memory with the program's own, as "about 1.5 GB on one rank, and ...".
std::string memory_text(const PreparedCase& prepared);
std::string memory_text(const PreparedLand& prepared);

// Says why, if the case does not fit into this node's memory with so many ranks on it, of which
// `team_size` share a run.
std::optional<std::string> memory_shortage(const PreparedCase& prepared, int on_node,
                                           int team_size);

// Collective. Cutting and settling take long, so this refuses from the counts alone what is sure
// not to fit. It reads none of the case's files, and returns the case as it was.
io::Case with_room_for_blocks(io::Case input, const Communicator& ranks);

}  // namespace scree::api
