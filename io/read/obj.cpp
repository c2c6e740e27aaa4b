// Wavefront OBJ. Only vertices and faces matter here.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "scree/io/read/mesh_file.hpp"

namespace scree::io::reading {
namespace {

// A statement runs on after a backslash, and stops at a comment.
std::string whole_statement(std::string_view line, Lines& lines) {
  std::string statement(line.substr(0, line.find('#')));
  while (statement.ends_with('\\')) {
    statement.back() = ' ';
    statement += lines.next().value_or("");
  }
  return statement;
}

// A corner is v, v/vt, v//vn or v/vt/vn. Vertices count from 1, or backwards from the latest.
void take_face(std::string_view words, const Lines& lines, MeshFile& file) {
  const std::int64_t known = std::ssize(file.vertices);
  int corners = 0;
  for (auto word = take_word(words); !word.empty(); word = take_word(words), ++corners) {
    const auto index = to_integer(word.substr(0, word.find('/')));
    if (!index || *index == 0 || *index > known || *index < -known) {
      throw lines.fault(
          fmt::format("vertex index {} is out of range; a face may name the {} vertices above it, "
                      "counted from 1",
                      in_quotes(word), known));
    }
    file.add_corner(*index > 0 ? *index - 1 : known + *index);
  }
  if (corners < 3) throw lines.fault("a face has fewer than three corners; complete or remove it");
  file.end_face();
}

// OBJ has no counts and no closing word. A file that was cut off shows it by the vertices that are
// left without faces.
void check_complete(const MeshFile& file, const Lines& lines, const Warn& warn) {
  const std::size_t unused = file.unused_vertices();
  if (unused == 0) return;
  const std::string finding =
      fmt::format("{} of {} vertices belong to no face", unused, file.vertices.size());
  if (lines.unfinished()) {
    throw lines.fault(finding +
                      "; copy the file again or, if it is complete, end it with a line break");
  }
  if (unused * 20 > file.vertices.size()) warn(finding + "; check that the file is not cut off");
}

}  // namespace

MeshFile parse_obj(std::string bytes, const Warn& warn) {
  const std::string text = plain_text(std::move(bytes));
  Lines lines(text);
  MeshFile file;
  while (const auto line = lines.next()) {
    const std::string statement = whole_statement(*line, lines);
    std::string_view words = statement;
    const std::string keyword = lower_case(take_word(words));
    if (keyword == "v") {
      file.take_vertex(words, lines);
    } else if (keyword == "f") {
      take_face(words, lines, file);
    } else if (keyword == "surf") {
      throw lines.fault("free-form surfaces are not read; export the model as polygons");
    } else if (!std::ranges::all_of(keyword,
                                    [](unsigned char c) { return std::isalnum(c) || c == '_'; })) {
      throw lines.fault(in_quotes(*line) + " is no OBJ statement; check the file's format");
    }
  }
  check_complete(file, lines, warn);
  return file;
}

}  // namespace scree::io::reading
