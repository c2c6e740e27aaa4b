// No file makes GDAL connect, as seen by a listener of the test's own on loopback.
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "layer_fixture.hpp"
#include "scree/io/read/gdal_scope.hpp"
#include "scree/io/read/value_raster.hpp"
#include "scree/tests/support/tiles.hpp"

namespace scree::test {
namespace {

class Listener {
 public:
  Listener() {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(address);
    auto* const any = reinterpret_cast<sockaddr*>(&address);
    if (bind(socket_, any, size) != 0 || listen(socket_, 8) != 0 ||
        getsockname(socket_, any, &size) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot listen on loopback");
    url = fmt::format("http://127.0.0.1:{}/a.tif", ntohs(address.sin_port));
    thread_ = std::thread([this] {
      for (int caller = 0; (caller = accept(socket_, nullptr, nullptr)) >= 0; close(caller))
        ++calls;
    });
  }
  ~Listener() {
    shutdown(socket_, SHUT_RDWR);
    thread_.join();
    close(socket_);
  }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  std::string url;
  std::atomic<int> calls = 0;

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  std::thread thread_;
};

std::string vrt_of(const std::string& source) {
  return fmt::format(
      "<VRTDataset rasterXSize='20' rasterYSize='20'><GeoTransform>0,2,0,40,0,-2</GeoTransform>"
      "<Metadata><MDI key='INTERNAL_MASK_FLAGS_1'>2</MDI></Metadata><VRTRasterBand dataType='Byte' "
      "band='1'>"
      "<SimpleSource><SourceFilename>{}</SourceFilename></SimpleSource></VRTRasterBand></"
      "VRTDataset>",
      source);
}

class LocalData : public LayerTest {
 protected:
  void SetUp() override {
    LayerTest::SetUp();
    place = {};
    // A proxy would take the calls that the listener is there to count.
    setenv("no_proxy", "*", 1);
  }

  // What each reader of rasters says.
  std::vector<std::string> verdicts(const std::filesystem::path& file) {
    return {refusal([&] { terrain(file); }), refusal([&] { read(file); }),
            refusal([&] { io::read_value_raster(file, 1, {}, {}); })};
  }
  std::vector<std::string> remote_names() const {
    const std::string& url = listener.url;
    return {url,
            "/vsicurl/" + url,
            "/vsicurl_streaming/" + url,
            "/vsicurl?url=" + url,
            "/vsigzip//vsicurl/" + url,
            "WMS:" + url,
            "NETCDF:\"" + url + "\":z"};
  }

  Listener listener;
  std::filesystem::path raster = Tile{}.write(folder.path() / "a.tif");
};

TEST_F(LocalData, IsAllThatAVrtOrAMaskMayName) {
  std::vector<std::string> names = remote_names();
  names.push_back(folder.write("service.xml", "<GDAL_WMTS><GetCapabilitiesUrl>" + listener.url +
                                                  "</GetCapabilitiesUrl></GDAL_WMTS>"));
  names.push_back(folder.write("inner.vrt", vrt_of("/vsicurl/" + listener.url)));
  names.push_back(folder.path() / "a.vrt");
  for (const std::string& name : names) {
    EXPECT_THAT(verdicts(folder.write("a.vrt", vrt_of(name))), testing::Each(HasSubstr("a.vrt: ")))
        << name;
    folder.write("a.tif.msk", vrt_of(name));
    EXPECT_THAT(verdicts(raster), testing::Each(HasSubstr("a.tif.msk: "))) << name;
  }
  EXPECT_EQ(listener.calls, 0);
}

// GDAL finds a mask in any letter case, which Scree's own look at the usual names does not.
TEST_F(LocalData, IsAllThatGdalItselfCanReach) {
  for (const std::string& name : remote_names()) {
    folder.write("a.tif.Msk", vrt_of(name));
    EXPECT_THAT(verdicts(raster), testing::Each(HasSubstr("damaged"))) << name;
  }
  EXPECT_EQ(listener.calls, 0);
}

TEST_F(LocalData, IsAllThatOverviewsOpen) {
  const auto overviews = [&] {
    const io::GdalScope gdal;
    return GDALDatasetUniquePtr(GDALDataset::Open(raster.c_str()))
        ->GetRasterBand(1)
        ->GetOverviewCount();
  };
  for (const std::string& name : remote_names()) {
    folder.write("a.tif.aux.xml",
                 "<PAMDataset><Metadata domain='OVERVIEWS'><MDI key='OVERVIEW_FILE'>" + name +
                     "</MDI></Metadata></PAMDataset>");
    EXPECT_THAT(verdicts(raster), testing::Each("accepted")) << name;
    EXPECT_EQ(overviews(), 0) << name;
  }
  folder.write("a.tif.ovr", "<GDAL_WMTS><GetCapabilitiesUrl>" + listener.url +
                                "</GetCapabilitiesUrl></GDAL_WMTS>");
  EXPECT_THAT(verdicts(raster), testing::Each("accepted"));
  EXPECT_EQ(overviews(), 0);
  EXPECT_EQ(listener.calls, 0);
}

TEST_F(LocalData, IsAllThatALayersCrsOpens) {
  const auto file = folder.write(
      "a.geojson",
      R"({"type": "Point", "coordinates": [1, 2], "crs": {"type": "link", "properties": {"href": ")" +
          listener.url + "\"}}}");
  EXPECT_THAT(refused(file), HasSubstr("unknown"));
  EXPECT_EQ(listener.calls, 0);
}

TEST_F(LocalData, InAMaskStillHidesCells) {
  {
    const CPLConfigOptionSetter beside_the_raster("GDAL_TIFF_INTERNAL_MASK", "NO", false);
    const GDALDatasetUniquePtr opened(GDALDataset::Open(raster.c_str()));
    ASSERT_EQ(opened->CreateMaskBand(GMF_PER_DATASET), CE_None);
    std::uint8_t valid = 255;
    ASSERT_EQ(opened->GetRasterBand(1)->GetMaskBand()->RasterIO(GF_Write, 0, 0, 10, 20, &valid, 1,
                                                                1, GDT_Byte, 0, 0),
              CE_None);
  }
  EXPECT_NEAR(upward_area(terrain(raster)), 18 * 38, 1e-6);
}

TEST_F(LocalData, InAGeoPackageOfTwoRastersIsRefusedAsSuch) {
  const std::filesystem::path file = folder.path() / "a.gpkg";
  for (const char* table : {"RASTER_TABLE=dem", "RASTER_TABLE=dsm"}) {
    const char* options[] = {table, "APPEND_SUBDATASET=YES", nullptr};
    const GDALDatasetUniquePtr part(GetGDALDriverManager()->GetDriverByName("GPKG")->Create(
        file.c_str(), 4, 4, 1, GDT_Float32, const_cast<char**>(options)));
    std::array<double, 6> transform{0, 1, 0, 4, 0, -1};
    part->SetGeoTransform(transform.data());
  }
  EXPECT_THAT(terrain_refusal(file), AllOf(HasSubstr("2 rasters"), HasSubstr(":dem")));
}

}  // namespace
}  // namespace scree::test
