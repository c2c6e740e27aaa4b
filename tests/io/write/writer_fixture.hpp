#pragma once

#include <gdal_priv.h>
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <functional>
#include <set>

#include "scree/io/read/georeference.hpp"
#include "scree/solver/core/errors.hpp"
#include "scree/tests/support/crs.hpp"
#include "scree/tests/support/files.hpp"

namespace scree::test {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// Writes into a temporary folder, and fails any test in which a library prints.
class WriterTest : public ::testing::Test {
 protected:
  void SetUp() override { ::testing::internal::CaptureStderr(); }
  void TearDown() override { EXPECT_EQ(::testing::internal::GetCapturedStderr(), ""); }

  static GDALDatasetUniquePtr open(const std::filesystem::path& file) {
    GDALDatasetUniquePtr data(GDALDataset::Open(file.c_str()));
    if (!data) throw std::runtime_error("cannot open " + file.string());
    return data;
  }

  std::set<std::string> files() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
      names.insert(entry.path().filename());
    return names;
  }

  // The message with which an action fails when no file may grow beyond a size.
  static std::string failure(const std::function<void()>& action, rlim_t bytes = RLIM_INFINITY) {
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit limited{std::min(bytes, before.rlim_cur), before.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limited);
    std::string message = "written";
    try {
      action();
    } catch (const Error& error) {
      message = error.failure() == Failure::kCannotWrite ? error.what() : "another failure";
    }
    setrlimit(RLIMIT_FSIZE, &before);
    std::signal(SIGXFSZ, handler);
    return message;
  }

  TempFolder folder;
  io::Georeference place{wkt_of("EPSG:2056")};
};

}  // namespace scree::test
