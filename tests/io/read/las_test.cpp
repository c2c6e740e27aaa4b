#include "las_sample.hpp"
#include "reader_fixture.hpp"

namespace scree::test {
namespace {

class LasFiles : public ReaderTest {
 protected:
  io::CloudFile read(const LasSample& sample) {
    return cloud(folder.write("a.LAS", sample.bytes()));
  }
  std::string refusal_of(const std::string& bytes) {
    return cloud_refusal(folder.write("a.las", bytes));
  }
};

const std::string kSiteInFeet = R"(LOCAL_CS["site",UNIT["foot",0.3048]])";
const std::string kInDegrees =
    R"(GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],)"
    R"(PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]])";

TEST_F(LasFiles, OfEveryVersionAndFormatGiveTheirPointsAndClasses) {
  constexpr std::uint8_t kLastFormat[] = {1, 1, 3, 5, 10, 10};
  for (std::uint8_t minor = 0; minor <= 5; ++minor) {
    for (std::uint8_t format = 0; format <= kLastFormat[minor]; ++format) {
      SCOPED_TRACE(fmt::format("LAS 1.{}, format {}", minor, format));
      const LasSample sample{.minor = minor, .format = format, .extra_bytes = format % 3};
      const io::CloudFile found = read(sample);
      ASSERT_THAT(found.classes, ElementsAre(1, 2, 3));
      for (int k = 0; k < 3; ++k) EXPECT_LT(norm(found.points.at(k) - sample.place(k)), 1e-8);
      EXPECT_THAT(warnings.messages, IsEmpty());
    }
  }
}

TEST_F(LasFiles, OfSeveralPiecesAreReadToTheirEnd) {
  const LasSample sample{
      .minor = 4, .format = 6, .count = 100'000, .after = {key_record({{3072, 31466}})}};
  const io::CloudFile found = read(sample);
  ASSERT_EQ(found.points.size(), sample.count);
  for (int k = 0; k < sample.count; ++k) ASSERT_LT(norm(found.points[k] - sample.place(k)), 1e-8);
  EXPECT_THAT(warnings.messages, IsEmpty());
}

TEST_F(LasFiles, LoseTheirWithheldPointsWithAWarning) {
  for (const std::uint8_t format : {1, 6}) {
    EXPECT_THAT(read({.minor = 4, .format = format, .withheld = 1}).classes, ElementsAre(1, 3));
    EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("1 of 3 points are marked as withheld")));
  }
}

TEST_F(LasFiles, InFeetAreConverted) {
  constexpr double kFoot = 0.3048, kSurveyFoot = 1200.0 / 3937;
  const std::tuple<LasSample, double, double> cases[] = {
      {{.before = {key_record({{3072, 2276}})}}, kSurveyFoot, kSurveyFoot},
      {{.before = {key_record({{3072, 2276}, {4096, 5703}})}}, kSurveyFoot, 1},
      {{.before = {key_record({{3072, 31466}, {4096, 6360}})}}, 1, kSurveyFoot},
      {{.before = {key_record({{3072, 32767}, {3076, 9002}, {4099, 9001}})}}, kFoot, 1},
      {{.before = {key_record({{1024, 1}, {4099, 9002}})}}, 1, kFoot},
      {{.before = {wkt_record(kSiteInFeet)}}, kFoot, kFoot},
      {{.minor = 4, .after = {wkt_record(kSiteInFeet)}}, kFoot, kFoot},
  };
  for (const auto& [sample, plan_unit, height_unit] : cases) {
    const Vec3 expected = each_product(sample.place(2), {plan_unit, plan_unit, height_unit});
    EXPECT_LT(norm(read(sample).points.at(2) - expected), 1e-6);
    EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("converted to metres")));
  }
}

TEST_F(LasFiles, WarnOfWhatIsDoubtful) {
  const std::pair<std::string, const char*> cases[] = {
      {LasSample{.scale = 0.1}.bytes(), "only to 0.1 m"},
      {LasSample{.before = {wkt_record("what?")}}.bytes(), "CRS is not known"},
      {LasSample{.before = {wkt_record(kInDegrees)}}.bytes(), "cannot be degrees"},
      {patched(LasSample{}.bytes(), 107, 2), "counts 2 points but the file holds 3"},
  };
  for (const auto& [bytes, cause] : cases) {
    EXPECT_EQ(cloud(folder.write("a.las", bytes)).points.at(0), kMapOrigin);
    EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr(cause)));
  }
}

TEST_F(LasFiles, OffTheMapAreRefused) {
  const std::pair<LasRecord, const char*> cases[] = {
      {wkt_record(kInDegrees), "\"WGS 84\", is in degrees"},
      {key_record({{1024, 2}, {2048, 4326}}), "\"WGS 84\", is in degrees"},
      {key_record({{1024, 3}}), "geocentric"},
      {key_record({{3072, 2056}}), "% off at this site"},
      {key_record({{3072, 32632}, {4096, 5715}}), "depths"},
      {key_record({{3076, 9036}}), "code 9036"},
  };
  for (const auto& [record, cause] : cases) {
    EXPECT_THAT(refusal_of(LasSample{.offset = {8, 46, 900}, .before = {record}}.bytes()),
                HasSubstr(cause));
  }
}

TEST_F(LasFiles, AreRefusedWhenDamagedOrCompressed) {
  const std::string old = LasSample{}.bytes(), recent = LasSample{.minor = 4, .format = 6}.bytes();
  const std::pair<std::string, const char*> cases[] = {
      {patched(old, 104, '\x80'), "laspy decompress"},
      {patched(old, 104, '\x0b'), "format 11"},
      {patched(old, 25, '\6'), "LAS 1.6"},
      {patched(old, 105, std::uint16_t{12}), "format 0 needs 20"},
      {patched(old, 96, 100), "place of its points"},
      {patched(old, 100, 1 << 30), "records that describe"},
      {patched(old, 107, 0), "counts 0 points but the file holds 3"},
      {patched(recent, 247, INT64_MAX), "but the file holds 3"},
      {patched(old, 131, 0.0), "scale is 0"},
      {patched(old, 163, double{NAN}), "no number"},
      {patched(old, 131, 1e300), "no place"},
      {LasSample{.count = 0}.bytes(), "no points"},
      {LasSample{.count = 1, .withheld = 0}.bytes(), "all the points"},
      {"1 2 3\n", "LASF"},
  };
  for (const auto& [bytes, cause] : cases) EXPECT_THAT(refusal_of(bytes), HasSubstr(cause));
}

TEST_F(LasFiles, AreRefusedWhereverTheyAreCut) {
  const std::string whole =
      LasSample{.minor = 4, .before = {key_record({})}, .after = {wkt_record(kSiteInFeet)}}.bytes();
  for (std::size_t size = 4; size < whole.size(); ++size)
    EXPECT_THAT(refusal_of(whole.substr(0, size)), HasSubstr("cut off")) << size;
}

}  // namespace
}  // namespace scree::test
