#pragma once

#include "scree/io/read/cloud_file.hpp"
#include "scree/io/read/readers.hpp"
#include "scree/tests/solver/geometry/mesh_checks.hpp"
#include "scree/tests/support/files.hpp"

namespace scree::test {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// Reads files from a temporary folder, and fails any test in which a library prints.
class ReaderTest : public ::testing::Test {
 protected:
  void SetUp() override { ::testing::internal::CaptureStderr(); }
  void TearDown() override { EXPECT_EQ(::testing::internal::GetCapturedStderr(), ""); }

  TriangleMesh terrain(const std::filesystem::path& file,
                       const io::TerrainFileOptions& options = {}) {
    warnings.messages.clear();
    const io::TerrainData data = io::read_terrain(file, options, warnings.sink(), *single_rank());
    return data.heights.empty() ? data.mesh : data.heights.triangulated();
  }
  Shape rock(const std::filesystem::path& file, io::UpAxis up = io::UpAxis::kZ) {
    warnings.messages.clear();
    return io::read_rock(file, up, warnings.sink());
  }
  io::CloudFile cloud(const std::filesystem::path& file) {
    warnings.messages.clear();
    return io::read_cloud(file, warnings.sink());
  }
  std::string terrain_refusal(const std::filesystem::path& file,
                              const io::TerrainFileOptions& options = {}) {
    return naming(file, refusal([&] { terrain(file, options); }));
  }
  std::string rock_refusal(const std::filesystem::path& file) {
    return naming(file, refusal([&] { rock(file); }));
  }
  std::string cloud_refusal(const std::filesystem::path& file) {
    return naming(file, refusal([&] { cloud(file); }));
  }

  TempFolder folder;
  Warnings warnings;

 private:
  static std::string naming(const std::filesystem::path& file, const std::string& message) {
    EXPECT_THAT(message, ::testing::StartsWith(file.string() + ": "));
    return message;
  }
};

}  // namespace scree::test
