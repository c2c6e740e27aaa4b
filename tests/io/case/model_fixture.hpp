#pragma once

#include "scree/io/case/loaded_case.hpp"
#include "scree/tests/solver/geometry/mesh_checks.hpp"
#include "scree/tests/support/files.hpp"

namespace scree::test {

using ::testing::AllOf;
using ::testing::HasSubstr;

// Reads a case, and the files that were written beside it.
class ModelTest : public ::testing::Test {
 protected:
  io::LoadedCase model(const std::string& text) const {
    const io::Case input = io::read_case(folder.write("case.toml", "run.duration = 1\n" + text));
    return io::load_case(input, [](const std::string&) {}, *single_rank());
  }
  // "accepted", if it is.
  std::string refused(const std::string& text) const {
    return refusal([&] { model(text); });
  }
  std::filesystem::path path(const std::string& name) const { return folder.path() / name; }

  TempFolder folder;
};

}  // namespace scree::test
