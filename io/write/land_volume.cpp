#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkUnsignedCharArray.h>
#include <vtkXMLImageDataWriter.h>

#include "scree/io/write/land_files.hpp"
#include "scree/io/write/text_file.hpp"
#include "scree/solver/landscape/layers/land_surface.hpp"

namespace scree::io {

void write_land_volume(const std::filesystem::path& file, const landscape::LayerStacks& stacks) {
  // About 100 MB once it is read.
  constexpr double kMostCubes = 2e7;
  landscape::VoxelVolume volume = volume_of(stacks, kMostCubes);
  const vtkNew<vtkFloatArray> solid;
  solid->SetName("solid");
  solid->SetArray(volume.solid.data(), std::ssize(volume.solid), 1);
  const vtkNew<vtkUnsignedCharArray> material;
  material->SetName("material");
  material->SetArray(volume.material.data(), std::ssize(volume.material), 1);
  const vtkNew<vtkImageData> image;
  image->SetDimensions(volume.size);
  image->SetOrigin(volume.origin.x, volume.origin.y, volume.origin.z);
  image->SetSpacing(volume.spacing, volume.spacing, volume.spacing);
  image->GetPointData()->SetScalars(solid);
  image->GetPointData()->AddArray(material);

  const vtkNew<vtkXMLImageDataWriter> writer;
  writer->SetInputData(image);
  writer->SetCompressionLevel(1);
  writer->WriteToOutputStringOn();
  if (writer->Write() != 1) throw write_failure(file, "VTK could not encode the volume");
  replace_text(file, writer->GetOutputString());
}

}  // namespace scree::io
