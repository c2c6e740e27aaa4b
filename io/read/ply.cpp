// Stanford PLY, as text or binary. A text file keeps all its digits, whatever type it declares.
#include <fmt/format.h>

#include <algorithm>

#include "scree/io/read/binary.hpp"
#include "scree/io/read/byte_stream.hpp"
#include "scree/io/read/mesh_file.hpp"

namespace scree::io::reading {
namespace {

struct Type {
  std::string_view name, alias;
  std::size_t size;
  double (*decode)(const char*, std::endian);
};

template <class Number>
constexpr Type type_of(std::string_view name, std::string_view alias) {
  return {name, alias, sizeof(Number), [](const char* bytes, std::endian order) {
            return static_cast<double>(decode<Number>(bytes, order));
          }};
}

constexpr std::array kTypes{
    type_of<std::int8_t>("char", "int8"),    type_of<std::uint8_t>("uchar", "uint8"),
    type_of<std::int16_t>("short", "int16"), type_of<std::uint16_t>("ushort", "uint16"),
    type_of<std::int32_t>("int", "int32"),   type_of<std::uint32_t>("uint", "uint32"),
    type_of<std::int64_t>("long", "int64"),  type_of<std::uint64_t>("ulong", "uint64"),
    type_of<float>("float", "float32"),      type_of<double>("double", "float64")};

struct Property {
  const Type* type = nullptr;
  const Type* length_type = nullptr;  // of a list
  int axis = -1;                      // of a vertex's coordinate
  bool is_corners = false, is_class = false;
};

struct Element {
  std::string name;
  std::int64_t count = 0;
  std::vector<Property> properties;
};

struct Header {
  std::optional<std::endian> byte_order;  // none for text
  std::vector<Element> elements;
  std::vector<std::string> comments;
};

const Type* find_type(std::string_view word, const Lines& lines) {
  const std::string name = lower_case(word);
  for (const Type& type : kTypes) {
    if (name == type.name || name == type.alias) return &type;
  }
  throw lines.fault(in_quotes(word) + " is no PLY type; use one such as int, float or double");
}

Property parse_property(std::string_view words, const Element& element, const Lines& lines) {
  Property property;
  std::string_view type = take_word(words);
  if (lower_case(type) == "list") {
    property.length_type = find_type(take_word(words), lines);
    type = take_word(words);
  }
  property.type = find_type(type, lines);
  const std::string name = lower_case(take_word(words));
  if (property.length_type) {
    property.is_corners =
        element.name == "face" && (name == "vertex_indices" || name == "vertex_index");
  } else if (element.name == "vertex" && (name == "x" || name == "y" || name == "z")) {
    property.axis = name[0] - 'x';
  } else if (element.name == "vertex") {
    property.is_class = name == "classification" || name == "scalar_classification";
  }
  return property;
}

Element parse_element(std::string_view words, Faces faces, const Lines& lines) {
  const std::string name = lower_case(take_word(words));
  const std::int64_t count = to_integer(take_word(words)).value_or(-1);
  if (count < 0) throw lines.fault("an element lacks its count; write it as \"element vertex 8\"");
  if (name == "tristrips" && count > 0 && faces == Faces::kKeep)
    throw lines.fault("triangle strips are not read; export plain faces");
  return {name, count, {}};
}

std::optional<std::endian> parse_format(std::string_view words, const Lines& lines) {
  const std::string format = lower_case(take_word(words));
  if (format == "ascii") return std::nullopt;
  if (format == "binary_little_endian") return std::endian::little;
  if (format == "binary_big_endian") return std::endian::big;
  throw lines.fault(in_quotes(format) + " is no PLY format; export the file again");
}

Header parse_header(Lines& lines, Faces faces) {
  if (lower_case(lines.next().value_or("")) != "ply") {
    throw bad_input("the file does not begin with \"ply\"; check its format");
  }
  Header header;
  while (auto words = lines.next()) {
    const std::string keyword = lower_case(take_word(*words));
    if (keyword == "end_header") return header;
    if (keyword == "comment" || keyword == "obj_info")
      header.comments.emplace_back(trimmed(*words));
    if (keyword == "format") header.byte_order = parse_format(*words, lines);
    if (keyword == "element") header.elements.push_back(parse_element(*words, faces, lines));
    if (keyword == "property" && !header.elements.empty()) {
      Element& element = header.elements.back();
      element.properties.push_back(parse_property(*words, element, lines));
    }
  }
  throw bad_input("the file is cut off before \"end_header\"; copy or export it again");
}

// The lines of the header were respelled as plain text, so they do not tell where the bytes start.
void seek_binary_body(ByteStream& stream) {
  stream.seek(0);
  const std::string_view start = stream.peek(ByteStream::kPieceBytes);
  Lines lines(start);
  while (auto words = lines.next()) {
    if (lower_case(take_word(*words)) != "end_header") continue;
    stream.seek(start.size() - lines.rest().size());
    return;
  }
  throw bad_input("the header of a binary file must be short, plain text; export the file again");
}

void require_properties(const Element& element, Faces faces) {
  const auto has_axis = [&](int axis) {
    return std::ranges::count(element.properties, axis, &Property::axis) == 1;
  };
  if (element.name == "vertex" && !(has_axis(0) && has_axis(1) && has_axis(2))) {
    throw bad_input("the vertices do not have one property each for x, y and z; mend the header");
  }
  if (element.name == "face" && faces == Faces::kKeep &&
      std::ranges::none_of(element.properties, &Property::is_corners)) {
    throw bad_input("the faces have no list \"vertex_indices\"; mend the header");
  }
}

// The records after the header. In text, each is a line.
class Body {
 public:
  Body(ByteStream& stream, Lines& after_header, std::optional<std::endian> byte_order, Faces faces)
      : stream_(stream), lines_(after_header), byte_order_(byte_order), faces_(faces) {}

  void read(const Element& element) {
    if (element.count == 0 || element.properties.empty()) return;
    require_properties(element, faces_);
    const bool is_vertex = element.name == "vertex";
    // The count is not trusted further than the file is long.
    if (is_vertex && file_.vertices.empty())
      file_.vertices.reserve(
          min<std::uint64_t>(element.count, stream_.size() / (3 * sizeof(float))));
    for (std::int64_t k = 0; k < element.count; ++k) {
      const Vec3 vertex = read_record(element);
      if (is_vertex) file_.add_vertex(vertex);
    }
  }

  MeshFile finish() && {
    const bool more = byte_order_
                          ? stream_.peek(ByteStream::kPieceBytes).find_first_not_of("\r\n") !=
                                std::string_view::npos
                          : lines_.next().has_value();
    if (more) throw miscounted("there are more records than the header counts");
    return std::move(file_);
  }

 private:
  Error miscounted(std::string_view finding) const {
    const std::string message = fmt::format("{}; copy or export the file again", finding);
    return byte_order_ ? bad_input(message) : lines_.fault(message);
  }
  Error cut_off() const {
    return miscounted("the file is cut off, or holds less than its header counts");
  }

  std::string_view word() {
    const std::string_view next = take_word(rest_);
    if (next.empty()) throw cut_off();
    return next;
  }

  const char* bytes_of(const Type& type) {
    const std::string_view bytes = stream_.take(type.size);
    if (bytes.size() < type.size) throw cut_off();
    return &bytes.front();
  }
  double binary_value(const Type& type) { return type.decode(bytes_of(type), *byte_order_); }

  double number(const Type& type) {
    return byte_order_ ? binary_value(type) : to_real(word()).value_or(-1);
  }

  void skip(const Type& type) {
    if (byte_order_) {
      bytes_of(type);
    } else {
      word();
    }
  }

  double coordinate(const Type& type) {
    if (!byte_order_) return file_.coordinate(word(), lines_);
    if (type.name == "float") file_.single_precision = true;
    return binary_value(type);
  }

  std::int64_t whole_number(const Type& type) {
    const double value = number(type);
    if (value != floor(value) || value < 0 || value >= 0x1p32) {
      throw miscounted("an index or the length of a list is out of range, or no whole number");
    }
    return static_cast<std::int64_t>(value);
  }

  void read_list(const Property& list) {
    const bool is_kept = list.is_corners && faces_ == Faces::kKeep;
    for (std::int64_t left = whole_number(*list.length_type); left > 0; --left) {
      if (is_kept) {
        file_.add_corner(whole_number(*list.type));
      } else {
        skip(*list.type);
      }
    }
    if (is_kept) file_.end_face();
  }

  // Returns its x, y and z.
  Vec3 read_record(const Element& element) {
    if (!byte_order_) rest_ = lines_.next().value_or("");
    Vec3 vertex;
    for (const Property& property : element.properties) {
      if (property.length_type) {
        read_list(property);
      } else if (property.axis >= 0) {
        vertex[property.axis] = coordinate(*property.type);
      } else if (property.is_class) {
        file_.add_class(number(*property.type));
      } else {
        skip(*property.type);
      }
    }
    if (!byte_order_ && !rest_.empty()) {
      throw miscounted(
          fmt::format("the line has more values than the header gives a {}", element.name));
    }
    return vertex;
  }

  ByteStream& stream_;
  Lines& lines_;
  std::optional<std::endian> byte_order_;
  Faces faces_;
  std::string_view rest_;  // of the line
  MeshFile file_;
};

}  // namespace

MeshFile parse_ply(const std::filesystem::path& file, Faces faces) {
  ByteStream stream(file);
  Lines lines(stream);
  Header header = parse_header(lines, faces);
  if (header.byte_order) seek_binary_body(stream);
  Body body(stream, lines, header.byte_order, faces);
  for (const Element& element : header.elements) body.read(element);
  MeshFile found = std::move(body).finish();
  found.remarks = std::move(header.comments);
  return found;
}

}  // namespace scree::io::reading
