// Takes up a table of results at a restart, although its columns may have changed since.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "scree/solver/core/errors.hpp"

namespace scree::io {

struct TableCut {
  std::int64_t bytes;
  bool is_whole;  // It has all the rows that it had at the checkpoint.
};

// Where the rows from before a checkpoint end. The table then had so many bytes and columns, of
// which an older checkpoint gives 0. An earlier restart may have added columns since.
TableCut find_cut(const std::filesystem::path& table, std::int64_t bytes, std::int64_t columns);

// Cuts a table to so many bytes, and rewrites it if its header is another. Columns are matched by
// name, and new ones are filled with nan. Returns its size.
std::int64_t migrate_table(const std::filesystem::path& table, std::int64_t bytes,
                           std::string_view header, const Warn& warn);

}  // namespace scree::io
