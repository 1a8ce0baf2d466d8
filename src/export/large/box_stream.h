// Takes a frame of a large volume through the pipeline a box at a time, each as a small scene of its own.
#pragma once

#include <functional>
#include <map>

#include "render/pipeline.h"

namespace isolens {

struct StreamedBox {
  /// It has the cuts of the large scene, and one source with one frame: the voxels of `loaded`.
  Scene scene;
  /// These count the large volume's voxels. The owned parts of all boxes fill the grid, and none overlap.
  IndexBox loaded, owned;

  /// Moves a crop of the large volume into the box.
  kernels::CropBox crop_within(const kernels::CropBox& crop) const;
  /// Keeps only those faces of a mesh with edge ids that no other box has. Their vertices all stay.
  void keep_own_faces(Mesh& mesh) const;
};

struct BoxStream {
  const Scene& scene;
  const Volume& volume;
  int frame = 0;
  /// The voxels of a box's mesh depend on others this far away, beyond what every mesh needs.
  int reach = 0;
  /// A box that holds just one value is passed over, if this says that it would give nothing.
  std::function<bool(double value)> is_empty;
};

/// Boxes are as large as `free_bytes` lets them be. It reports its progress.
void for_each_box(const BoxStream& stream, size_t free_bytes, Progress& progress,
                  const std::function<void(StreamedBox&)>& visit);

/// Joins the meshes of boxes into that of the large volume.
class MeshWelder {
 public:
  /// The mesh has only the box's own faces.
  void add(const StreamedBox& box, const Mesh& mesh);
  Mesh take(const glm::dmat4& index_to_world);

 private:
  Mesh mesh_;
  /// These are the vertices that lie where boxes meet, by their edges.
  std::map<std::array<int, 4>, uint32_t> shared_;
};

}  // namespace isolens
