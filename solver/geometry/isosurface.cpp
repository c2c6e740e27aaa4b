// Uses VTK's flying edges (Schroeder, Maynard and Geveci 2015), a fast form of marching cubes.
#include "scree/solver/geometry/isosurface.hpp"

#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkFlyingEdges3D.h>
#include <vtkIdList.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

namespace scree {

TriangleMesh isosurface(std::span<const float> values, std::array<int, 3> size) {
  const vtkNew<vtkFloatArray> scalars;
  // VTK only reads them.
  scalars->SetArray(const_cast<float*>(values.data()), std::ssize(values), 1);
  const vtkNew<vtkImageData> lattice;
  lattice->SetDimensions(size.data());
  lattice->GetPointData()->SetScalars(scalars);
  const vtkNew<vtkFlyingEdges3D> filter;
  filter->SetInputData(lattice);
  filter->SetValue(0, 0);
  filter->ComputeNormalsOff();
  filter->ComputeScalarsOff();
  filter->Update();

  vtkPolyData& found = *filter->GetOutput();
  TriangleMesh mesh;
  mesh.vertices.resize(found.GetNumberOfPoints());
  for (int v = 0; v < mesh.vertex_count(); ++v) {
    const double* point = found.GetPoint(v);
    mesh.vertices[v] = {point[0], point[1], point[2]};
  }
  mesh.triangles.resize(found.GetNumberOfPolys());
  const vtkNew<vtkIdList> corners;
  for (int t = 0; t < mesh.triangle_count(); ++t) {
    found.GetPolys()->GetCellAtId(t, corners);
    for (int k = 0; k < 3; ++k) mesh.triangles[t][k] = static_cast<int>(corners->GetId(k));
  }
  return mesh;
}

}  // namespace scree
