#pragma once

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_string.h>
#include <cpl_vsi_virtual.h>
#include <gdal.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace scree::io {

// While one lives, GDAL prints nothing on this thread and opens only local data. GDAL opens a
// file's mask, its overviews and whatever those name with any driver that it has, so it is left
// with no driver and no file system that reaches a network.
class GdalScope {
 public:
  GdalScope() {
    CPLPushErrorHandlerEx(&note, this);
    // A GeoJSON file may give its CRS as a link.
    CPLHTTPPushFetchCallback(&refuse_to_fetch, nullptr);
    if (!GDALGetDriverByName("GTiff")) GDALAllRegister();
    withdraw_drivers();
    [[maybe_unused]] static const auto* const replaced = close_remote_file_systems();
    CPLErrorReset();
  }
  ~GdalScope() {
    for (GDALDriverH driver : withdrawn_) GDALRegisterDriver(driver);
    CPLHTTPPopFetchCallback();
    CPLPopErrorHandler();
  }
  GdalScope(const GdalScope&) = delete;
  GdalScope& operator=(const GdalScope&) = delete;

  // The first since the last call, or nothing. Many of GDAL's calls fail in no other way.
  std::string take_failure() { return std::exchange(failure_, {}); }

 private:
  struct FileSystems {
    CPLStringList prefixes{VSIGetFileSystemsPrefixes()};
    std::vector<VSIFilesystemHandler*> handlers;
  };

  void withdraw_drivers() {
    // The formats that Scree reads and writes, and those of a GeoPackage's tiles.
    constexpr std::string_view kLocal[] = {"GTiff",   "AAIGrid", "GRASSASCIIGrid",
                                           "HFA",     "EHdr",    "ENVI",
                                           "GSAG",    "GSBG",    "GS7BG",
                                           "SAGA",    "GPKG",    "USGSDEM",
                                           "XYZ",     "VRT",     "ESRI Shapefile",
                                           "GeoJSON", "MEM",     "Memory",
                                           "PNG",     "JPEG",    "WEBP"};
    for (int k = 0; k < GDALGetDriverCount(); ++k) {
      if (std::ranges::count(kLocal, GDALGetDriverShortName(GDALGetDriver(k))) == 0)
        withdrawn_.push_back(GDALGetDriver(k));
    }
    for (GDALDriverH driver : withdrawn_) GDALDeregisterDriver(driver);
  }

  // This lasts as long as the process. GDAL keeps pointers to the prefixes, and may still have some
  // to the old handlers, so neither is freed.
  static const FileSystems* close_remote_file_systems() {
    // These read memory, or another file through that file's own system.
    constexpr std::string_view kLocal[] = {"/vsimem/", "/vsisubfile/", "/vsigzip/", "/vsizip/"};
    auto* const replaced = new FileSystems;
    replaced->prefixes.AddString("/vsicurl?");  // which GDAL does not list
    VSIFilesystemPluginCallbacksStruct* const empty = VSIAllocFilesystemPluginCallbacksStruct();
    empty->stat = [](void*, const char*, VSIStatBufL*, int) { return -1; };
    empty->open = [](void*, const char*, const char*) -> void* { return nullptr; };
    for (int k = 0; k < replaced->prefixes.size(); ++k) {
      const char* const prefix = replaced->prefixes[k];
      if (std::ranges::count(kLocal, prefix) > 0) continue;
      replaced->handlers.push_back(VSIFileManager::GetHandler(prefix));
      VSIInstallPluginHandler(prefix, empty);
    }
    VSIFreeFilesystemPluginCallbacksStruct(empty);
    return replaced;
  }

  static void note(CPLErr level, CPLErrorNum /*number*/, const char* message) {
    auto& scope = *static_cast<GdalScope*>(CPLGetErrorHandlerUserData());
    if (level >= CE_Failure && scope.failure_.empty()) scope.failure_ = message;
  }

  static CPLHTTPResult* refuse_to_fetch(const char* /*address*/, CSLConstList /*options*/,
                                        GDALProgressFunc /*progress*/, void* /*progress_data*/,
                                        CPLHTTPFetchWriteFunc /*write*/, void* /*write_data*/,
                                        void* /*own_data*/) {
    auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
    result->nStatus = 1;
    return result;
  }

  std::string failure_;
  std::vector<GDALDriverH> withdrawn_;
};

}  // namespace scree::io
