#include "scree/io/read/flow_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <vtkCellData.h>
#include <vtkCharArray.h>
#include <vtkDataArray.h>
#include <vtkDataSetReader.h>
#include <vtkGenericCell.h>
#include <vtkIdList.h>
#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkResampleToImage.h>
#include <vtkStructuredGrid.h>
#include <vtkStructuredGridReader.h>
#include <vtkXMLGenericDataObjectReader.h>

#include "scree/io/read/intake.hpp"
#include "scree/io/read/legacy_vtk_guard.hpp"
#include "scree/io/read/mesh_file.hpp"
#include "scree/io/read/naming_file.hpp"
#include "scree/io/read/value_raster.hpp"
#include "scree/io/read/vtk_guards.hpp"
#include "scree/solver/landscape/erosion/flow.hpp"

namespace scree::io {
namespace {

using erosion::FlowField;

// m/s. More is a mark for missing data.
constexpr double kFastest = 1e30;

// Without its velocities. A field that is flat holds at any height.
FlowField lattice_in(Box box, const FlowRequest& request) {
  constexpr double kMostNodes = 4e6;
  const bool is_flat = box.size().z == 0;
  Box within = request.within;
  if (is_flat) within.low.z = within.high.z = box.low.z;
  box = intersection(box, within);
  const Vec3 size = box.size();
  if (box.empty() || size.x == 0 || size.y == 0 || (size.z == 0 && !is_flat)) return {};
  const double spacing = max(request.finest, is_flat ? sqrt(size.x * size.y / kMostNodes)
                                                     : std::cbrt(box.volume() / kMostNodes));
  FlowField field{box};
  for (int axis = 0; axis < 3; ++axis)
    field.nodes[axis] = static_cast<int>(ceil(size[axis] / spacing - 1e-9)) + 1;
  return field;
}

// Calls velocity_at(i, j, k).
template <class VelocityAt>
FlowField filled(FlowField field, const VelocityAt& velocity_at) {
  const auto [wide, deep, high] = field.nodes;
  field.velocities.resize(3 * static_cast<std::size_t>(wide * deep * high));
  for (int n = 0; n < wide * deep * high; ++n) {
    const Vec3 velocity = velocity_at(n % wide, n / wide % deep, n / (wide * deep));
    for (int axis = 0; axis < 3; ++axis)
      field.velocities[3 * n + axis] =
          norm(velocity) < kFastest ? static_cast<float>(velocity[axis]) : NAN;
  }
  return field;
}

FlowField from_raster(const std::filesystem::path& file, const FlowRequest& request,
                      const Warn& warn) {
  const ValueRaster raster = read_value_raster(file, 3, request.terrain, warn);
  if (raster.bands.size() < 2 || request.up == UpAxis::kY) {
    throw bad_input(
        file.string() +
        ": a raster of velocities needs two or three bands, in m/s along x, y and z, and z up");
  }
  const PlanGrid grid = raster.grid.shifted(plan(request.offset));
  const FlowField cells = filled(
      {{{0.5, 0.5, 0}, {grid.columns - 0.5, grid.rows - 0.5, 0}}, {grid.columns, grid.rows, 1}},
      [&](int i, int j, int /*k*/) {
        Vec3 velocity;
        for (int band = 0; band < std::ssize(raster.bands); ++band)
          velocity[band] = raster.bands[band][j * grid.columns + i];
        return velocity;
      });
  const erosion::FlowView view{
      uniform(NAN), cells.box, {grid.columns, grid.rows, 1}, cells.velocities.data()};
  const FlowField field = lattice_in(grid.bounds(), request);
  return filled(field, [&](int i, int j, int /*k*/) {
    const Vec3 node =
        field.box.low +
        each_product(field.box.size(), {i / (field.nodes[0] - 1.0), j / (field.nodes[1] - 1.0), 0});
    const Vec3 at = at_height(grid.in_cells(plan(node)), 0);
    return cells.box.grown(0.501).contains(at)
               ? view.at(each_min(each_max(at, cells.box.low), cells.box.high))
               : uniform(NAN);
  });
}

// VTK's search for a cell aborts on a point that is no place.
bool has_sound_points(vtkDataSet& data) {
  if (data.IsA("vtkPointSet") == 0) {
    const double* ends = data.GetBounds();
    return std::all_of(ends, ends + 6, reading::is_coordinate);
  }
  for (vtkIdType n = 0; n < data.GetNumberOfPoints(); ++n) {
    const double* point = data.GetPoint(n);
    if (!reading::is_place({point[0], point[1], point[2]})) return false;
  }
  return true;
}

// Whether a cell of that type can have so many corners. `sample` is there to be changed.
bool suits_type(vtkIdType corners, int type, vtkGenericCell& sample) {
  if (type == VTK_EMPTY_CELL) return true;
  sample.SetCellType(type);
  const vtkIdType usual = sample.GetNumberOfPoints();
  const bool may_vary = usual == 0 || type >= VTK_LAGRANGE_CURVE;
  return sample.GetCellType() == type && (may_vary ? corners > 0 : corners == usual);
}

// VTK trusts the count and the numbers of a cell's corners.
bool has_sound_cells(vtkDataSet& data) {
  if (data.GetNumberOfCells() == 0 || data.CheckAttributes() != 0) return false;
  if (data.IsA("vtkUnstructuredGrid") == 0 && data.IsA("vtkPolyData") == 0) return true;
  const vtkNew<vtkIdList> corners;
  const vtkNew<vtkGenericCell> sample;
  for (vtkIdType cell = 0; cell < data.GetNumberOfCells(); ++cell) {
    data.GetCellPoints(cell, corners);
    if (!suits_type(corners->GetNumberOfIds(), data.GetCellType(cell), *sample.Get())) return false;
    const auto is_astray = [&](vtkIdType corner) {
      return corner < 0 || corner >= data.GetNumberOfPoints();
    };
    if (std::any_of(corners->begin(), corners->end(), is_astray)) return false;
  }
  return true;
}

vtkSmartPointer<vtkDataSet> parse_legacy(std::string& bytes) {
  if (reading::has_byte_order_mark(bytes)) bytes = reading::unmarked_text(std::move(bytes));
  reading::make_legacy_vtk_safe(bytes);
  // As a string, the file could have only 2 GB.
  const vtkNew<vtkCharArray> input;
  input->SetArray(bytes.data(), std::ssize(bytes), /*save=*/1);
  const vtkNew<vtkDataSetReader> any;
  const vtkNew<vtkStructuredGridReader> structured;
  for (vtkDataReader* reader : std::initializer_list<vtkDataReader*>{any, structured}) {
    reader->ReadFromInputStringOn();
    reader->SetInputArray(input);
    reader->ReadAllVectorsOn(), reader->ReadAllScalarsOn(), reader->ReadAllFieldsOn();
  }
  if (any->ReadOutputType() != VTK_STRUCTURED_GRID) {
    any->Update();
    return any->GetOutput();
  }
  // An update would first skim the file, and crash on any name that starts with "field".
  const auto grid = vtkSmartPointer<vtkStructuredGrid>::New();
  structured->ReadMeshSimple("", grid);
  return grid;
}

vtkSmartPointer<vtkDataSet> parse_xml(const std::filesystem::path& file) {
  const vtkNew<vtkXMLGenericDataObjectReader> reader;
  reader->SetFileName(file.c_str());
  reader->Update();
  return reader->GetOutputAsDataSet();
}

// VTK crashes as it words its complaint of a short array of cell data. Silenced, it gives no cells.
bool has_cells_when_read_silently(const std::filesystem::path& file) {
  const reading::VtkSilence silence;
  const vtkSmartPointer<vtkDataSet> data = parse_xml(file);
  return data && data->GetNumberOfCells() > 0;
}

vtkSmartPointer<vtkDataSet> parse_vtk(const std::filesystem::path& file, bool is_legacy) {
  std::string bytes = reading::load_bytes(file);
  const reading::VtkMessages messages;
  vtkSmartPointer<vtkDataSet> data;
  if (is_legacy) {
    data = parse_legacy(bytes);
  } else if (bytes.rfind("</VTKFile>") != std::string::npos) {
    reading::check_counts(bytes);
    if (has_cells_when_read_silently(file)) data = parse_xml(file);
  }
  if (messages.has_error() || !data || !has_sound_cells(*data) || !has_sound_points(*data))
    throw bad_input("the file is damaged, cut off, or no VTK grid with cells; export it again");
  return data;
}

void require_vectors(vtkDataSet& data, const std::string& name) {
  std::vector<std::string> known;
  for (vtkFieldData* arrays :
       std::initializer_list<vtkFieldData*>{data.GetPointData(), data.GetCellData()}) {
    for (int n = 0; n < arrays->GetNumberOfArrays(); ++n) {
      vtkDataArray* array = arrays->GetArray(n);
      if (array == nullptr || array->GetName() == nullptr || array->GetNumberOfComponents() != 3)
        continue;
      if (name == array->GetName()) return;
      known.push_back(reading::in_quotes(array->GetName()));
    }
  }
  throw bad_input(fmt::format(
      R"(the file has no vectors named "{}"; set flow.array to one that it has ({}))", name,
      known.empty() ? "there are none" : fmt::format("{}", fmt::join(known, ", "))));
}

FlowField from_vtk(vtkDataSet& data, const FlowRequest& request) {
  require_vectors(data, request.array);
  const bool turns = request.up == UpAxis::kY;
  const auto upright = [&](Vec3 v) { return turns ? Vec3{v.x, -v.z, v.y} : v; };
  const auto as_in_file = [&](Vec3 v) { return turns ? Vec3{v.x, v.z, -v.y} : v; };
  const double* ends = data.GetBounds();
  Box whole, sampled;
  for (int end = 0; end < 2; ++end)
    whole.include(upright({ends[end], ends[2 + end], ends[4 + end]}) + request.offset);
  const FlowField field = lattice_in(whole, request);
  if (field.box.empty()) return {};

  // A little inside, as a node on the boundary may be found in no cell.
  const Vec3 margin = 1e-6 * field.box.size();
  sampled.include(as_in_file(field.box.low + margin - request.offset));
  sampled.include(as_in_file(field.box.high - margin - request.offset));
  const int wide = field.nodes[0], deep = field.nodes[1], high = field.nodes[2];
  const reading::VtkMessages messages;
  const vtkNew<vtkResampleToImage> probe;
  probe->SetInputDataObject(&data);
  probe->UseInputBoundsOff();
  probe->SetSamplingBounds(sampled.low.x, sampled.high.x, sampled.low.y, sampled.high.y,
                           sampled.low.z, sampled.high.z);
  probe->SetSamplingDimensions(wide, turns ? high : deep, turns ? deep : high);
  probe->Update();
  vtkPointData& found = *probe->GetOutput()->GetPointData();
  vtkDataArray *velocities = found.GetArray(request.array.c_str()),
               *valid = found.GetArray(probe->GetMaskArrayName());
  if (messages.has_error() || velocities == nullptr || valid == nullptr ||
      velocities->GetNumberOfComponents() != 3)
    throw bad_input("its cells cannot be sampled; export it again");
  return filled(field, [&](int i, int j, int k) {
    const int node = (turns ? (deep - 1 - j) * high + k : k * deep + j) * wide + i;
    const double* velocity = velocities->GetTuple3(node);
    const Vec3 own = upright({velocity[0], velocity[1], velocity[2]});
    return valid->GetTuple1(node) != 0 ? own : uniform(NAN);
  });
}

}  // namespace

FlowField read_flow(const std::filesystem::path& file, const FlowRequest& request,
                    const Warn& warn) {
  const std::string extension = reading::extension_of(file);
  if (!extension.starts_with(".vt")) return from_raster(file, request, warn);
  return reading::naming_file(file, warn, [&](const Warn& /*named*/) {
    if (extension == ".vtm")
      throw bad_input(
          "the file only lists others; name the one with the cells, as OpenFOAM's internal.vtu");
    Intake::note(file, fmt::format("the array \"{}\", in m/s", request.array));
    return from_vtk(*parse_vtk(file, extension == ".vtk"), request);
  });
}

}  // namespace scree::io
