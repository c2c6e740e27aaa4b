#include "scree/io/read/las.hpp"

#include <fmt/format.h>

#include "scree/io/read/binary.hpp"
#include "scree/io/read/byte_stream.hpp"
#include "scree/io/read/degrees.hpp"
#include "scree/io/read/las_units.hpp"
#include "scree/io/read/mesh_file.hpp"

namespace scree::io::reading {
namespace {

// By minor version, and by point format.
constexpr std::array<std::size_t, 6> kHeaderBytes{227, 227, 227, 235, 375, 393};
constexpr std::array<std::size_t, 11> kPointBytes{20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
// Metres. Airborne surveys are stored to a centimetre as a rule, which is finer than they measure.
constexpr double kCoarsestScale = 0.0101;

template <class Number>
Number field(std::string_view bytes, std::size_t at) {
  return decode<Number>(&bytes[at], std::endian::little);
}

Vec3 vector_field(std::string_view bytes, std::size_t at) {
  return {field<double>(bytes, at), field<double>(bytes, at + 8), field<double>(bytes, at + 16)};
}

Error damaged(std::string_view finding) {
  return bad_input(fmt::format("{}; copy or export the file again", finding));
}

// A run of the records that describe the file: those before the points, or the extended ones after.
struct Records {
  std::uint64_t start = 0;
  std::uint32_t count = 0;
  bool extended = false;
};

struct Header {
  unsigned minor_version = 0, format = 0;
  bool prefers_wkt = false;
  std::size_t point_bytes = 0;
  std::uint64_t count = 0, points_start = 0, points_end = 0;
  Vec3 scale, offset;
  Records before, after;
};

unsigned minor_version_of(std::string_view bytes) {
  if (!bytes.starts_with("LASF"))
    throw bad_input("the file does not begin with \"LASF\"; check its format");
  constexpr std::string_view kCutOff = "the file is cut off in its header";
  if (bytes.size() < kHeaderBytes[0]) throw damaged(kCutOff);
  const unsigned major = field<std::uint8_t>(bytes, 24), minor = field<std::uint8_t>(bytes, 25);
  if (major != 1 || minor >= kHeaderBytes.size())
    throw bad_input(fmt::format("LAS {}.{} is not read; export it as LAS 1.4", major, minor));
  if (bytes.size() < kHeaderBytes[minor]) throw damaged(kCutOff);
  return minor;
}

void check(const Header& header) {
  constexpr unsigned kCompressed = 0xc0;
  if ((header.format & kCompressed) != 0) throw compressed_las();
  if (header.format >= kPointBytes.size()) {
    throw bad_input(fmt::format("point format {} is not known; export the file in one from 0 to 10",
                                header.format));
  }
  if (header.point_bytes < kPointBytes[header.format]) {
    throw damaged(fmt::format("the header gives a point {} bytes, but format {} needs {}",
                              header.point_bytes, header.format, kPointBytes[header.format]));
  }
  if (header.before.start < kHeaderBytes[header.minor_version] ||
      header.points_start < header.before.start)
    throw damaged("the header's size, or the place of its points, is wrong");
  for (int axis = 0; axis < 3; ++axis) {
    if (!std::isnormal(header.scale[axis]) || !std::isfinite(header.offset[axis]))
      throw damaged("the header's scale is 0, or its scale or offset is no number");
  }
}

Header parse_header(ByteStream& stream) {
  const std::string_view bytes = stream.peek(kHeaderBytes.back());
  Header header{.minor_version = minor_version_of(bytes),
                .format = field<std::uint8_t>(bytes, 104),
                .prefers_wkt = (field<std::uint16_t>(bytes, 6) & 0x10) != 0,
                .point_bytes = field<std::uint16_t>(bytes, 105),
                .count = field<std::uint32_t>(bytes, 107),
                .points_start = field<std::uint32_t>(bytes, 96),
                .points_end = stream.size(),
                .scale = vector_field(bytes, 131),
                .offset = vector_field(bytes, 155),
                .before = {field<std::uint16_t>(bytes, 94), field<std::uint32_t>(bytes, 100)}};
  const auto end_points_at = [&](std::uint64_t place) {
    if (place >= header.points_start) header.points_end = min(header.points_end, place);
  };
  // Waveforms, if they are in this file.
  if (header.minor_version >= 3 && (field<std::uint16_t>(bytes, 6) & 0x2) != 0)
    end_points_at(field<std::uint64_t>(bytes, 227));
  if (header.minor_version >= 4) {
    header.after = {field<std::uint64_t>(bytes, 235), field<std::uint32_t>(bytes, 243), true};
    if (header.after.count > 0) end_points_at(header.after.start);
    header.count = max(header.count, field<std::uint64_t>(bytes, 247));
  }
  check(header);
  return header;
}

void check_count(const Header& header, const Warn& warn) {
  const std::uint64_t room =
      (header.points_end - min(header.points_start, header.points_end)) / header.point_bytes;
  if (header.count == 0 && room == 0) throw bad_input("the file holds no points; export it again");
  if (header.count == room) return;
  const std::string finding =
      fmt::format("the header counts {} points but the file holds {}", header.count, room);
  if (header.count > room || header.count == 0)
    throw damaged(finding + ", so it is cut off or miscounted");
  warn(finding + ", and the rest is not read; check that it was written to its end");
}

void find_crs(ByteStream& stream, const Records& records, std::uint64_t end, LasCrs& crs) {
  constexpr std::uint16_t kGeoKeys = 34735, kWkt = 2112;
  const std::size_t heading_bytes = records.extended ? 60 : 54;
  const auto require_room = [&](std::uint64_t bytes) {
    if (bytes > end - min(end, stream.position()))
      throw damaged("the records that describe the file are cut off or miscounted");
  };
  stream.seek(records.start);
  for (std::uint32_t k = 0; k < records.count; ++k) {
    require_room(heading_bytes);
    const std::string_view heading = stream.take(heading_bytes);
    const auto kind =
        heading.substr(2).starts_with("LASF_Projection") ? field<std::uint16_t>(heading, 18) : 0;
    const std::uint64_t length =
        records.extended ? field<std::uint64_t>(heading, 20) : field<std::uint16_t>(heading, 20);
    require_room(length);
    if (kind == kGeoKeys) crs.geo_keys = stream.peek(length);
    if (kind == kWkt) crs.wkt = stream.peek(length);
    stream.seek(stream.position() + length);
  }
}

struct Marks {
  std::uint8_t point_class;
  bool withheld;
};

Marks marks_of(std::string_view point, const Header& header) {
  const auto flags = field<std::uint8_t>(point, 15);
  if (header.format >= 6) return {field<std::uint8_t>(point, 16), (flags & 0x4) != 0};
  if (header.minor_version == 0) return {flags, false};
  return {static_cast<std::uint8_t>(flags & 0x1f), (flags & 0x80) != 0};
}

CloudFile read_points(ByteStream& stream, const Header& header) {
  CloudFile cloud;
  cloud.points.reserve(header.count);
  cloud.classes.reserve(header.count);
  stream.seek(header.points_start);
  for (std::uint64_t k = 0; k < header.count; ++k) {
    const std::string_view point = stream.take(header.point_bytes);
    const auto [point_class, withheld] = marks_of(point, header);
    if (withheld) continue;
    Vec3& place = cloud.points.emplace_back();
    for (int axis = 0; axis < 3; ++axis)
      place[axis] = field<std::int32_t>(point, 4 * axis) * header.scale[axis] + header.offset[axis];
    cloud.classes.push_back(point_class);
  }
  return cloud;
}

void convert_to_metres(std::vector<Vec3>& points, Vec3 metres) {
  for (Vec3& point : points) {
    point = each_product(point, metres);
    if (is_place(point)) continue;
    throw damaged(
        fmt::format("the header's scale and offset put a point at ({}, {}, {}), which is "
                    "no place",
                    point.x, point.y, point.z));
  }
}

}  // namespace

Error compressed_las() {
  return bad_input(
      "the points are compressed as LAZ, which is not read; convert the file with `laspy "
      "decompress IN --output-path OUT.las`, after `pip install \"laspy[cli,lazrs]\"`");
}

CloudFile parse_las(const std::filesystem::path& file, const Warn& warn) {
  ByteStream stream(file);
  const Header header = parse_header(stream);
  check_count(header, warn);
  LasCrs crs{.prefers_wkt = header.prefers_wkt};
  find_crs(stream, header.before, header.points_start, crs);
  find_crs(stream, header.after, stream.size(), crs);

  CloudFile cloud = read_points(stream, header);
  if (cloud.points.empty())
    throw bad_input("all the points are marked as withheld; clear the marks, or export it again");
  const Vec3 metres = las_units(crs, extent_of(cloud.points), warn);
  convert_to_metres(cloud.points, metres);
  if (cloud.points.size() < header.count) {
    warn(fmt::format("{} of {} points are marked as withheld, and are left out",
                     header.count - cloud.points.size(), header.count));
  }
  const Vec3 steps = each_product(header.scale, metres);
  if (const double step = max(fabs(steps.x), max(fabs(steps.y), fabs(steps.z)));
      step > kCoarsestScale) {
    warn(
        fmt::format("the file's precision is too coarse, as its scale holds coordinates only to "
                    "{:.2g} m; export it with a scale of 0.001",
                    step));
  }
  return cloud;
}

}  // namespace scree::io::reading
