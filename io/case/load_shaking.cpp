// Reads a record of the ground's acceleration.
#include "scree/io/case/loaded_case.hpp"

namespace scree::io {

void add_shaking(const Case& input, const Warn& /*warn*/, Scene& scene) {
  if (!input.shaking) return;
  const auto columns = placed(input, "shaking.file", [&] {
    return read_columns(*input.shaking->file, {.columns = {1, 2, 3, 4}});
  });
  for (std::size_t n = 0; n < columns[0].size(); ++n)
    scene.shaking.record.push_back({columns[0][n], {columns[1][n], columns[2][n], columns[3][n]}});
}

}  // namespace scree::io
