#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "kernels/device_mesh.h"
#include "kernels/shared/labels/label_cubes.h"
#include "mesh/measures.h"
#include "render/labels/smooth_net.h"
#include "render/surfaces/extraction_options.h"
#include "render/surfaces/mesh_editor.h"
#include "render/voxels/device_voxels.h"
#include "volume/labels/label_index.h"

namespace isolens {

/// All that the mesh of one layer of a label map depends on, beside its voxels.
struct LabelRequest {
  kernels::SurfaceOptions options;
  MeshEdits edits;
  LabelStyle style = LabelStyle::exact;
  int passes = 0;
  SharedValue<ShownLabels> shown;
  int layer = 0;

  bool operator==(const LabelRequest&) const = default;
};

LabelRequest label_request(const Scene& scene, const LabelMap& map, int layer);

/// Holds one frame of labels in a back end's memory, and makes one mesh of them all. Each call waits for its
/// work.
class LabelExtractor {
 public:
  LabelExtractor(kernels::Backend& backend, std::shared_ptr<const Volume> volume, int frame);

  const DeviceVoxels& codes() const { return codes_; }

  /// Each vertex gets its label's code. Only the exact style has edge ids.
  void extract(const LabelRequest& request, kernels::DeviceMesh& mesh);

  /// The next smooth mesh is then smoothed afresh.
  void forget_net() { net_.reset(); }

  /// Splits such a mesh into one for each shown label, in the order of their numbers.
  std::vector<Mesh> download(const LabelRequest& request, const kernels::DeviceMesh& mesh) const;

  /// Returns the area and the volume of each label's whole and closed mesh, whether it is shown or not. The
  /// area leaves out the caps at the volume's borders.
  std::vector<SurfaceSummary> measure(LabelRequest request);

 private:
  kernels::ShownCodes upload_shown(const LabelRequest& request);
  void extract_cubes(const kernels::Extraction& labels, kernels::ShownCodes shown, bool with_edges,
                     kernels::DeviceMesh& mesh);
  void extract_listed_cells(const kernels::LabelCubes& work, bool with_edges, kernels::DeviceMesh& mesh);
  void extract_net(const SmoothNet& net, const kernels::Extraction& labels, kernels::ShownCodes shown,
                   kernels::DeviceMesh& mesh);

  kernels::Backend& backend_;
  std::shared_ptr<const Volume> volume_;
  std::shared_ptr<const LabelIndex> index_;
  DeviceVoxels codes_;
  size_t row_count_;
  RowCounts counts_;
  kernels::Buffer<uint8_t> shown_{backend_.memory()};
  kernels::Buffer<kernels::LabelCellTable> table_{backend_.memory()};
  kernels::Buffer<kernels::LabelRow> rows_{backend_.memory()};
  kernels::Buffer<uint32_t> listed_cells_{backend_.memory()};
  std::optional<SmoothNet> net_;
  MeshEditor editor_{backend_};
};

}  // namespace isolens
