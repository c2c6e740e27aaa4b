// All that passes between Scree and an in situ plug-in: plain data, and four calls.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace scree::io::insitu {

struct Array {
  std::string name;
  int components = 1;
  bool is_integer = false;  // the values are integers
  std::vector<double> values;
};

// The values are the corners of a cell.
enum class Cell { kVertex = 1, kLine = 2, kTriangle = 3, kHexahedron = 8 };

// One rank's share of a channel. All ranks give the same arrays, even with no cells.
struct Mesh {
  Cell cell = Cell::kVertex;
  std::vector<double> positions;
  std::vector<std::int64_t> corners;  // of one cell after another, in VTK's order
  std::vector<Array> point_data, cell_data, field_data;
};

// Makes a channel's mesh, which costs time and memory. Collective.
using MeshSource = std::function<Mesh(const std::string& channel)>;

// What went wrong with a script in one call, as this rank saw it.
struct ScriptFailure {
  std::string message;   // empty if nothing did
  bool stopped = false;  // the script is not run again
};

// A call that cannot be done throws a std::runtime_error, with the cause and the cure.
class Adaptor {
 public:
  virtual ~Adaptor() = default;

  // Makes sure that the script can run on this rank, without running it. Not collective.
  virtual void add(const std::filesystem::path& script) = 0;

  // The rest are collective. The last two return an item for each script.
  virtual void start(MPI_Comm communicator, std::span<const std::string> channels) = 0;
  virtual std::vector<ScriptFailure> execute(std::int64_t step, double time,
                                             const MeshSource& mesh) = 0;
  virtual std::vector<ScriptFailure> finish() = 0;
};

// A plug-in exports one function, which is not collective. Count up the number in its name when
// this file changes, so that a plug-in of another version is refused.
using MakeAdaptor = Adaptor*();
inline constexpr const char* kMakeAdaptor = "scree_make_adaptor_2";

}  // namespace scree::io::insitu
