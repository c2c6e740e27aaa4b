// A file that GDAL writes as a draft, with no files beside it and no trace of the time.
#pragma once

#include <gdal_priv.h>

#include <list>
#include <optional>
#include <string>
#include <vector>

#include "scree/io/read/gdal_scope.hpp"
#include "scree/io/read/georeference.hpp"
#include "scree/io/write/draft.hpp"

namespace scree::io {

class GdalFile {
 public:
  // A file of vectors has no columns, rows or type.
  GdalFile(const std::filesystem::path& file, const char* driver,
           std::vector<const char*> options = {}, int columns = 0, int rows = 0,
           GDALDataType type = GDT_Unknown);

  GDALDataset* operator->() const { return dataset_.get(); }
  // With east first. It is empty for a local place.
  OGRSpatialReference system_of(const Georeference& place);
  // Also fails if GDAL has reported a failure.
  void check(bool fine);
  void publish();

 private:
  // A file in GDAL's memory, which is removed with this.
  struct MemoryFile {
    explicit MemoryFile(std::string given) : name(std::move(given)) {}
    ~MemoryFile() { VSIUnlink(name.c_str()); }
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;
    std::string name;
  };

  void copy_to_draft(const MemoryFile& memory);

  GdalScope gdal_;
  std::list<CPLConfigOptionSetter> settings_;
  Draft draft_;
  std::optional<MemoryFile> in_memory_;  // which must outlast the dataset
  GDALDatasetUniquePtr dataset_;
};

}  // namespace scree::io
