// STL, as text or binary. The stored normals are ignored, since the mesh is wound afresh.
#include <fmt/format.h>

#include <utility>

#include "scree/io/read/binary.hpp"
#include "scree/io/read/mesh_file.hpp"

namespace scree::io::reading {
namespace {

// A binary file is a title, a count, and for each facet a normal, three corners and two spare
// bytes.
constexpr std::size_t kTitleBytes = 80, kHeaderBytes = 84, kVectorBytes = 12, kFacetBytes = 50;

// Many binary files begin with "solid" too. Any count under 16 million has a zero byte, which
// 8-bit text has not.
bool is_binary(std::string_view bytes) {
  return !is_utf16(bytes) &&
         bytes.substr(0, kHeaderBytes + 20 * kFacetBytes).find('\0') != std::string_view::npos;
}

void end_facet(MeshFile& file, std::int64_t corners) {
  for (std::int64_t k = corners; k > 0; --k) file.add_corner(std::ssize(file.vertices) - k);
  file.end_face();
}

MeshFile parse_binary(std::string_view bytes) {
  if (bytes.size() < kHeaderBytes)
    throw bad_input("the file is cut off in its header; copy or export it again");
  const std::size_t facets = decode<std::uint32_t>(&bytes[kTitleBytes], std::endian::little);
  const std::size_t room = (bytes.size() - kHeaderBytes) / kFacetBytes;
  if (facets != room) {
    throw bad_input(
        fmt::format("the header counts {} triangles but the file holds {}, so it is cut off or "
                    "miscounted; copy or export it again",
                    facets, room));
  }
  MeshFile file;
  file.single_precision = true;
  file.vertices.reserve(3 * facets);
  for (std::size_t facet = 0; facet < facets; ++facet) {
    for (std::size_t corner = 1; corner <= 3; ++corner) {
      const char* start = &bytes[kHeaderBytes + facet * kFacetBytes + corner * kVectorBytes];
      const auto value = [&](int axis) {
        return decode<float>(start + axis * sizeof(float), std::endian::little);
      };
      file.add_vertex({value(0), value(1), value(2)});
    }
    end_facet(file, 3);
  }
  return file;
}

MeshFile parse_text(std::string_view text) {
  Lines lines(text);
  MeshFile file;
  int corners = 0;
  bool ended = false;
  while (auto words = lines.next()) {
    for (auto word = take_word(*words); !word.empty(); word = take_word(*words)) {
      const std::string keyword = lower_case(word);
      ended = keyword == "endsolid";
      if (ended || keyword == "solid" || keyword == "color") break;  // a name or a colour follows
      if (keyword == "vertex") {
        file.take_vertex(*words, lines);
        ++corners;
      } else if (keyword == "normal") {
        for (int axis = 0; axis < 3; ++axis) take_word(*words);
      } else if (keyword == "endloop") {
        if (corners < 3 || corners > 4)
          throw lines.fault(fmt::format("a facet has {} vertices; give it three", corners));
        end_facet(file, std::exchange(corners, 0));
      } else if (keyword != "facet" && keyword != "outer" && keyword != "loop" &&
                 keyword != "endfacet") {
        throw lines.fault(in_quotes(word) + " is no STL keyword; check the file's format");
      }
    }
  }
  if (!ended || corners > 0)
    throw lines.fault("the file is cut off before \"endsolid\"; copy or export it again");
  return file;
}

}  // namespace

MeshFile parse_stl(std::string bytes) {
  return is_binary(bytes) ? parse_binary(bytes) : parse_text(plain_text(std::move(bytes)));
}

}  // namespace scree::io::reading
