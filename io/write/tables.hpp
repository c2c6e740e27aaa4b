// The text of the CSV files. Numbers have the fewest digits that read back exactly.
#pragma once

#include <span>
#include <string>

#include "scree/solver/records.hpp"

namespace scree::io {

std::string blocks_table(std::span<const BlockRecord> blocks);

std::string history_header();
std::string history_row(double time, const Totals& totals);

std::string trajectory_header();
// Of those blocks that have not exited.
std::string trajectory_rows(double time, std::span<const BlockRecord> blocks);

}  // namespace scree::io
