#include "fuzz.hpp"
#include "scree/io/case/load_fills.hpp"
#include "scree/io/read/number_table.hpp"
#include "scree/io/write/csv_reader.hpp"
#include "scree/postproc/study/journal.hpp"

namespace scree::test {
namespace {

using std::filesystem::path;

void expect_finite(const Polyline& points) {
  for (const Vec2& point : points) ASSERT_TRUE(std::isfinite(point.x) && std::isfinite(point.y));
}

TEST(Fuzzed, NumberTable) {
  const std::vector<std::string> samples{"A curve\nt x\n# s, m\n0 1.5\n1 2.5e1\n2 -3\n",
                                         "t;x;note\r\n0,5;1,5;7\r\n\"1\";2;8\r\n"};
  fuzz_file("a.txt", samples, [](const path& file) {
    const auto lists = io::read_columns(file, {{2, 1}, {1000, 1}});
    ASSERT_EQ(lists.size(), 2);
    EXPECT_TRUE(!lists[0].empty() && lists[0].size() == lists[1].size());
    for (const auto& list : lists) {
      for (const double value : list) ASSERT_TRUE(std::isfinite(value));
    }
  });
}

TEST(Fuzzed, PointTable) {
  const std::vector<std::string> samples{
      "Points\nid,x,y,z,mass,vx,material\n1,0.5,2,3e1,4,-1,sand\n2,1,2,3,4,0,\"wet clay\"\n",
      "X;Y;Z;Volume;stress_xx;stress_yy;stress_zz\r\ncm;m;m;l;kPa;Pa;Pa\r\n0,5;1;2;3;-4;-5;-6\r\n"};
  fuzz_file("a.csv", samples, [](const path& file) {
    const io::PointFile points(file, io::known_point_arrays());
    const PointTable& table = points.rows();
    ASSERT_TRUE(table.has("position"));
    table.each_piece([&](std::span<const double> rows) {
      ASSERT_EQ(rows.size() % table.width, 0);
      for (const double value : rows) ASSERT_TRUE(std::isfinite(value));
    });
  });
}

void as_layer(const path& file) {
  const io::Layer layer = io::read_layer(file, {}, {}, {"mass"}, ignore_warning);
  expect_finite(layer.points);
  for (const Polyline& line : layer.lines) expect_finite(line);
  for (const auto& [name, values] : layer.point_fields) {
    EXPECT_EQ(values.size(), layer.points.size());
    for (const double value : values) ASSERT_FALSE(std::isinf(value));
  }
}

TEST(Fuzzed, LayerTable) {
  fuzz_file(
      "a.csv",
      {"Stops\nname,x,y,mass\n\"a, \"\"b\"\"\nc\",1.5,2,30\nd,3,4,NA\n",
       "Easting (ft);Northing (ft);Mass\r\n1,5;2;\r\n# none\r\n3;4;5\r\n", "\tx\ty\n\t1\t2\n"},
      as_layer);
}

TEST(Fuzzed, GeoJson) {
  fuzz_file("a.geojson", {R"({"type":"FeatureCollection",
"crs":{"type":"name","properties":{"name":"EPSG:2056"}},"features":[
{"type":"Feature","properties":{"mass":3},"geometry":{"type":"Point","coordinates":[2600001,1200002]}},
{"type":"Feature","properties":{},"geometry":{"type":"LineString","coordinates":[[2600000,1200000],[2600300,1200004]]}},
{"type":"Feature","properties":{},"geometry":{"type":"Polygon","coordinates":[[[2600000,1200000],[2600009,1200000],[2600000,1200009],[2600000,1200000]]]}}
]})"},
            as_layer);
}

TEST(Fuzzed, Profile) {
  fuzz_file("a.csv", {"x,z\n0,10.5\n5,0\n9,0\n", "Slope\nx (cm);Elevation (cm)\n0;1,5\n500;0\n"},
            [](const path& file) {
              const Polyline points = io::read_profile(file);
              EXPECT_FALSE(points.empty());
              expect_finite(points);
            });
}

TEST(Fuzzed, RowsOfResults) {
  const std::vector<std::string> samples{"run,name,x\n0,\"a, \"\"b\"\"\nc\",1.5\n1,'=d,-2e3\n",
                                         "\xef\xbb\xbfx,run,name\r\n3,7,e\r\n"};
  fuzz_file("a.csv", samples, [](const path& file) {
    io::CsvReader rows(file);
    const std::size_t run = rows.column("run"), name = rows.column("name"), x = rows.column("x");
    while (rows.next()) {
      ASSERT_LT(std::max({run, name, x}), rows.names().size());
      EXPECT_LE(rows.name(name).size(), rows.text(name).size());
      EXPECT_EQ(rows.number<int>(run), rows.number(run));
      // Results hold nan for what is not known.
      if (std::isfinite(rows.number(x))) {
        EXPECT_EQ(rows.number(x), std::strtod(std::string(rows.text(x)).c_str(), nullptr));
      }
    }
  });
}

TEST(Fuzzed, JournalOfAStudy) {
  const TempFolder folder;
  const auto ranks = single_rank();
  const study::Trial trial{.settings = {"run.duration=2"}};
  study::Journal(folder.path(), *ranks).add(trial, {.values = {{1.5, 1, 2}}, .released = 10});
  fuzz_file("1-0.txt", {read_text(folder.path() / "1-0.txt")}, [&](const path& file) {
    const study::Journal journal(file.parent_path(), *ranks);
    const study::Finding* found = journal.find(trial);
    EXPECT_TRUE(found == nullptr || (found->released == 10 && found->values.at(0).value == 1.5));
  });
}

}  // namespace
}  // namespace scree::test
